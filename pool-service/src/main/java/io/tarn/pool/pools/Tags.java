package io.tarn.pool.pools;

import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

@Rule
final class Tags {
    static final int MOST = 20;
    private static final int LONGEST_KEY = 128;
    private static final int LONGEST_VALUE = 255;

    private Tags() {}

    static Map<String, String> checked(Map<String, String> tags) {
        if (tags.size() > MOST) {
            throw new Refusal(
                            Reason.TOO_MANY_TAGS,
                            "A pool has at most " + MOST + " tags, and these are " + tags.size() + ".")
                    .with("limit", MOST);
        }
        tags.forEach((key, value) -> {
            if (key.isEmpty() || characters(key) > LONGEST_KEY) {
                throw Refusal.invalid(
                        "tags",
                        "must have keys of 1 to " + LONGEST_KEY + " characters, unlike " + Refusal.quote(key) + ".");
            }
            if (characters(value) > LONGEST_VALUE) {
                throw Refusal.invalid(
                        "tags",
                        "must have values of at most " + LONGEST_VALUE + " characters, unlike that of "
                                + Refusal.quote(key) + ".");
            }
        });
        return tags;
    }

    static Map<String, String> updated(Map<String, String> present, Map<String, String> set, List<String> removed) {
        Map<String, String> tags = new HashMap<>(present);
        for (String key : removed) {
            if (!present.containsKey(key)) {
                throw Refusal.notFound("tag", key);
            }
            tags.remove(key);
        }
        tags.putAll(set);
        return checked(tags);
    }

    private static int characters(String text) {
        return text.codePointCount(0, text.length());
    }
}
