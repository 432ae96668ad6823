package io.tarn.kit.api;

import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jboss.logging.MDC;
import org.jspecify.annotations.Nullable;

/**
 * A W3C trace id. It follows a request through calls, rows and events, and is {@code mdc.traceId} in the logs.
 *
 * @param span the one that work in this trace belongs under. Rows keep only the id, so by default it is the trace's first span,
 *     whose id follows from the trace's
 */
public record Trace(String id, String span) {
    private static final Pattern TRACEPARENT =
            Pattern.compile("[0-9a-f]{2}-(?!0{32})([0-9a-f]{32})-([0-9a-f]{16})-[0-9a-f]{2}");
    private static final String NO_SPAN = "0000000000000000";
    private static final String LOG_FIELD = "traceId";

    public Trace(String id) {
        this(id, firstSpan(id));
    }

    public static Trace start() {
        return new Trace(randomHex() + randomHex());
    }

    /** Continues the trace that a {@code traceparent} header names, or starts one. */
    public static Trace from(@Nullable String traceparent) {
        Matcher header = TRACEPARENT.matcher(traceparent == null ? "" : traceparent);
        return header.matches()
                ? new Trace(
                        header.group(1), header.group(2).equals(NO_SPAN) ? firstSpan(header.group(1)) : header.group(2))
                : start();
    }

    public String traceparent() {
        return "00-" + id + "-" + span + "-00";
    }

    /** Whether no span is known but the first. */
    public boolean isAtItsStart() {
        return span.equals(firstSpan(id));
    }

    private static String firstSpan(String id) {
        String half = id.substring(id.length() / 2);
        return half.length() == NO_SPAN.length() && !half.equals(NO_SPAN) ? half : "0000000000000001";
    }

    /** Runs logging calls under this trace. Work is batched, so one thread serves many traces in turn. */
    public void log(Runnable logging) {
        MDC.put(LOG_FIELD, id);
        try {
            logging.run();
        } finally {
            MDC.remove(LOG_FIELD);
        }
    }

    private static String randomHex() {
        return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }
}
