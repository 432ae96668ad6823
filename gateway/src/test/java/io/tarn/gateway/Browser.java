package io.tarn.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.gateway.Client.Reply;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** As much of a browser as signing in needs. Its cookies serve every port, as they do in a real one. */
final class Browser {
    static final String GATEWAY = Client.ANONYMOUS.request("").build().uri().toString();

    static final String PASSWORD = "a-test-password";

    private static final Pattern FORM = Pattern.compile("<form[^>]*action=\"([^\"]+)\"");

    final Map<String, String> cookies = new ConcurrentHashMap<>();

    static String signInPath(String next) {
        return "/session/signIn?next=" + URLEncoder.encode(next, UTF_8);
    }

    static boolean asksForPassword(Reply page) {
        return page.text().contains("name=\"password\"");
    }

    /** Follows no redirect. */
    Reply get(String url, String... headers) {
        return send(request(url, headers));
    }

    Reply post(String url, String body, String... headers) {
        return send(request(url, headers).POST(BodyPublishers.ofString(body)));
    }

    /** A call as the console makes it. */
    Reply call(String path) {
        return get(path, "Tarn-Session", "1", "Sec-Fetch-Site", "same-origin");
    }

    Reply open(String url) {
        return follow(get(url));
    }

    Reply follow(Reply reply) {
        return reply.header("Location").isEmpty() ? reply : open(reply.header("Location"));
    }

    /** Fills in Keycloak's form, and gives its redirect to the gateway. */
    Reply enterPassword(Reply page, String user) {
        Matcher form = FORM.matcher(page.text());
        assertThat(form.find()).as(page.text()).isTrue();
        return post(
                form.group(1).replace("&amp;", "&"),
                "username=" + user + "&password=" + PASSWORD,
                "Content-Type",
                "application/x-www-form-urlencoded");
    }

    /** Gives the page that it ends on. */
    Reply signIn(String user, String next) {
        return follow(enterPassword(open(signInPath(next)), user));
    }

    String sessionCookieName() {
        return cookies.keySet().stream()
                .filter(name -> name.endsWith("-session"))
                .findFirst()
                .orElseThrow();
    }

    String cookieHeader() {
        return cookies.entrySet().stream().map(Object::toString).collect(joining("; "));
    }

    private HttpRequest.Builder request(String url, String... headers) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(GATEWAY + "/").resolve(url));
        if (!cookies.isEmpty()) {
            request.header("Cookie", cookieHeader());
        }
        return headers.length == 0 ? request : request.headers(headers);
    }

    private Reply send(HttpRequest.Builder request) {
        Reply reply = Client.send(request);
        for (String header : reply.response().headers().allValues("Set-Cookie")) {
            String[] cookie = header.split(";", 2)[0].split("=", 2);
            if (header.contains("Max-Age=0")) {
                cookies.remove(cookie[0]);
            } else {
                cookies.put(cookie[0], cookie[1]);
            }
        }
        return reply;
    }
}
