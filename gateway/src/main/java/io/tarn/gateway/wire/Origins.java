package io.tarn.gateway.wire;

import io.quarkus.runtime.configuration.ConfigurationException;
import io.tarn.contracts.Refusal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Web origins in settings. */
public final class Origins {
    private static final Pattern ORIGIN =
            Pattern.compile("(https?)://([a-z0-9_-]+(?:\\.[a-z0-9_-]+)*|\\[[0-9a-f:]+])(?::([1-9][0-9]{0,4}))?/?");
    private static final int LAST_PORT = 65_535;

    private Origins() {}

    /** The origin as a browser writes it: in lower case, without the scheme's own port or a closing slash. */
    public static String parse(String setting, String text) {
        Matcher origin = ORIGIN.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (origin.matches()) {
            int usual = origin.group(1).equals("https") ? 443 : 80;
            int port = origin.group(3) == null ? usual : Integer.parseInt(origin.group(3));
            if (port <= LAST_PORT) {
                return origin.group(1) + "://" + origin.group(2) + (port == usual ? "" : ":" + port);
            }
        }
        throw new ConfigurationException(setting + " has " + Refusal.quote(text)
                + ", which is not an origin. Write http:// or https://, a host and perhaps a port, with no path or"
                + " wildcard, as in https://tarn.example.com:8443.");
    }
}
