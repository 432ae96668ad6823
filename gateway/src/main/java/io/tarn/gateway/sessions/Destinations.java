package io.tarn.gateway.sessions;

import io.tarn.kit.rules.Rule;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a browser may be sent once it has signed in. */
@Rule
final class Destinations {
    /** With more, the cookie that holds it would pass the 4 KiB that browsers keep. */
    private static final int LONGEST = 2_000;

    /** Browsers read "//host" and "/\host" as other hosts. */
    private static final Pattern LOCAL = Pattern.compile("/(?!/|session/)[!-~&&[^\\\\]]*");

    private Destinations() {}

    /** The path asked for if it is local, without its query if that is too long; otherwise the first page. */
    static String local(@Nullable String next) {
        if (next == null || !LOCAL.matcher(next).matches()) {
            return "/";
        }
        String escaped = next.replace("\"", "%22");
        String kept = escaped.length() <= LONGEST ? escaped : escaped.replaceFirst("[?#].*", "");
        return kept.length() <= LONGEST ? kept : "/";
    }
}
