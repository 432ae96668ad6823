package io.tarn.kit.api;

import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.Secrets;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/**
 * One page of a listing, by key: the next page starts after the last item's key, so that items which come and go
 * meanwhile move no other item between pages.
 */
public final class Page {
    public static final int DEFAULT_SIZE = 100;
    public static final int LARGEST_SIZE = 1_000;
    /** Keeps a reply under the 4 MiB that gRPC clients take by default. */
    private static final int LARGEST_BYTES = 3 << 20;

    private final int size;
    private final String seal;
    private final Optional<String> after;

    private Page(int size, String seal, Optional<String> after) {
        this.size = size;
        this.seal = seal;
        this.after = after;
    }

    /** {@code listing} says what is listed and how it is filtered: a token serves only the listing that gave it. */
    public static Page of(int pageSize, String pageToken, Object... listing) {
        if (pageSize < 0) {
            throw Refusal.invalid("pageSize", "must not be negative.");
        }
        if (pageSize > LARGEST_SIZE) {
            throw Refusal.overLimit("items a page", LARGEST_SIZE);
        }
        String seal = Secrets.digest(Arrays.toString(listing)).substring(0, 8);
        Optional<String> after = pageToken.isEmpty() ? Optional.empty() : Optional.of(open(pageToken, seal));
        return new Page(pageSize == 0 ? DEFAULT_SIZE : pageSize, seal, after);
    }

    private static String open(String token, String seal) {
        try {
            String text = new String(Base64.getUrlDecoder().decode(token), StandardCharsets.UTF_8);
            if (!text.startsWith(seal) || text.indexOf('\0') >= 0) {
                throw badToken();
            }
            return text.substring(seal.length());
        } catch (IllegalArgumentException e) {
            throw badToken();
        }
    }

    /** The key to start after; empty on the first page. */
    public String afterText() {
        return after.orElse("");
    }

    public long afterNumber(long onFirstPage) {
        try {
            return after.map(Long::parseLong).orElse(onFirstPage);
        } catch (NumberFormatException e) {
            throw badToken();
        }
    }

    /** How many items to fetch: one more than fits, which shows whether another page follows. */
    public int fetchSize() {
        return size + 1;
    }

    public <T> Slice<T> slice(List<T> fetched, Function<T, Object> key) {
        return slice(fetched, key, item -> 0);
    }

    /** For items that can be large: a page of them may end early. */
    public <T> Slice<T> slice(List<T> fetched, Function<T, Object> key, ToIntFunction<T> bytes) {
        int count = 0;
        long total = 0;
        for (T item : fetched) {
            total += bytes.applyAsInt(item);
            if (count == size || (count > 0 && total > LARGEST_BYTES)) {
                break;
            }
            count++;
        }
        if (count == fetched.size()) {
            return new Slice<>(fetched, "");
        }
        byte[] token = (seal + key.apply(fetched.get(count - 1))).getBytes(StandardCharsets.UTF_8);
        return new Slice<>(
                fetched.subList(0, count),
                Base64.getUrlEncoder().withoutPadding().encodeToString(token));
    }

    public static Refusal badToken() {
        return new Refusal(
                Reason.INVALID_PAGE_TOKEN,
                "pageToken is not one that this listing gave, with these filters. Start again without it.");
    }

    public record Slice<T>(List<T> items, String nextPageToken) {
        public <R> List<R> map(Function<T, R> view) {
            return items.stream().map(view).toList();
        }
    }
}
