package io.tarn.event.webhooks;

import io.tarn.api.v1.Reason;
import io.tarn.api.v1.WebhookHost;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.rules.Rule;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a webhook goes. The grammar is narrower than a URL's, and what is sent is rebuilt from these parts, so the host
 * that is checked is the host that is called.
 *
 * @param host in lowercase, and always with its port
 * @param path with its query
 */
@Rule
record Destination(boolean secure, String host, String path) {
    private static final int LONGEST_URL = 2_000;
    private static final int LONGEST_HOST = 259;
    private static final int HTTPS_PORT = 443;
    private static final int HTTP_PORT = 80;
    private static final String OCTET = "(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
    private static final String LABEL_END = "(?:[a-z0-9-]{0,61}[a-z0-9])?";
    private static final Pattern HOST = Pattern.compile(
            "((?:[a-z0-9]" + LABEL_END + "\\.)*[a-z]" + LABEL_END + "|(?:" + OCTET + "\\.){3}" + OCTET
                    + "|\\[[0-9a-f:]{2,39}\\])(?::([1-9]\\d{0,4}))?",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern URL = Pattern.compile("(?is)(https?)://([^/?#]*)(.*)");
    private static final Pattern PATH = Pattern.compile("[A-Za-z0-9._~!$&'()*+,;=:@/?%-]*");
    private static final Pattern BROKEN_ESCAPE = Pattern.compile("%(?![0-9A-Fa-f]{2})");

    /** A URL can hold a token, so no refusal quotes it. */
    static Destination parse(String url) {
        if (url.length() > LONGEST_URL) {
            throw Refusal.overLimit("characters in a webhook's URL", LONGEST_URL);
        }
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            throw Refusal.invalid("url", "must start with https:// or http://.");
        }
        if (parts.group(2).contains("@")) {
            throw Refusal.invalid(
                    "url", "must not have a user or password. A delivery proves itself by its signature.");
        }
        String path = parts.group(3);
        if (!PATH.matcher(path).matches() || BROKEN_ESCAPE.matcher(path).find()) {
            throw Refusal.invalid("url", "must have no fragment, and its path and query must be percent-encoded.");
        }
        boolean secure = parts.group(1).equalsIgnoreCase("https");
        return new Destination(
                secure,
                host("url", parts.group(2), secure ? HTTPS_PORT : HTTP_PORT),
                path.startsWith("/") ? path : "/" + path);
    }

    /** A host as a platform-admin names it, in the form that destinations have. */
    static String host(String text) {
        return host("host", text, HTTPS_PORT);
    }

    private static String host(String field, String text, int usualPort) {
        Matcher parts = HOST.matcher(text);
        if (text.length() <= LONGEST_HOST && parts.matches()) {
            int port = parts.group(2) == null ? usualPort : Integer.parseInt(parts.group(2));
            if (port <= 65_535) {
                return parts.group(1).toLowerCase(Locale.ROOT) + ":" + port;
            }
        }
        throw Refusal.invalid(
                field,
                "must name one host, by its ASCII name or its address and with an optional port, such as hooks.example.com:8443.");
    }

    /** {@code entry} is what the list of allowed hosts has for this one. */
    Decision<Destination> allowedBy(Optional<WebhookHost> entry) {
        if (entry.isPresent() && (secure || entry.get().getAllowHttp())) {
            return Decision.accept(this);
        }
        String message = entry.isEmpty()
                ? "Webhooks may not go to %s. A platform-admin can allow it with 'tarn webhook host allow'."
                : "Webhooks may go to %s only by https. A platform-admin can allow http too.";
        return Decision.refuse(new Refusal(Reason.HOST_NOT_ALLOWED, message.formatted(host)).with("host", host));
    }

    String url() {
        return (secure ? "https://" : "http://") + host + path;
    }
}
