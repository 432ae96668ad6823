package io.tarn.gateway.pages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import java.util.Base64;
import java.util.Map;
import java.util.regex.Pattern;

/** The headers that tell a browser what a page may load and run. */
public final class PagePolicy {
    private static final Pattern IMPORT_MAP = Pattern.compile("(?s)<script type=\"importmap\">(.*?)</script>");

    private PagePolicy() {}

    /** Of the page's inline scripts, only its import map is allowed. */
    public static Map<String, String> headers(String html) {
        String hashes = IMPORT_MAP
                .matcher(html)
                .results()
                .map(script -> " 'sha256-" + hash(script.group(1)) + "'")
                .collect(joining());
        return Map.of(
                "Content-Security-Policy",
                String.join(
                        "; ",
                        "default-src 'none'",
                        "script-src 'self'" + hashes,
                        "style-src 'self'",
                        "img-src 'self'",
                        "connect-src 'self'",
                        "base-uri 'none'",
                        "frame-ancestors 'none'",
                        "form-action 'self'",
                        "require-trusted-types-for 'script'",
                        "trusted-types lit-html"),
                "X-Content-Type-Options",
                "nosniff",
                "Referrer-Policy",
                "same-origin");
    }

    /** A browser hashes the text after its parser has made every line end a line feed. */
    private static String hash(String script) {
        return Base64.getEncoder()
                .encodeToString(Hashing.sha256()
                        .hashString(script.replace("\r\n", "\n"), UTF_8)
                        .asBytes());
    }
}
