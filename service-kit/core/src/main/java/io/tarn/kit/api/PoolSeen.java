package io.tarn.kit.api;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The pool that the gateway found under a request's pool name, and the version that it had then. */
public record PoolSeen(String id, long version) {
    private static final Pattern HEADER = Pattern.compile("([\\w-]{1,64})/(\\d{1,18})");

    public static Optional<PoolSeen> parse(@Nullable String header) {
        Matcher parts = HEADER.matcher(header == null ? "" : header);
        return parts.matches()
                ? Optional.of(new PoolSeen(parts.group(1), Long.parseLong(parts.group(2))))
                : Optional.empty();
    }

    public String header() {
        return id + "/" + version;
    }
}
