package io.tarn.system.harness;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** As much of a browser as Keycloak's sign-in pages need. */
public final class Browser {
    private static final Pattern FORM = Pattern.compile("<form[^>]*action=\"([^\"]+)\"");
    private static final Pattern HIDDEN =
            Pattern.compile("<input type=\"hidden\"[^>]*name=\"([^\"]+)\"[^>]*value=\"([^\"]*)\"");

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    /** Kept by hand: browsers send secure cookies to a loopback address, and the JDK's cookie store does not. */
    private final Map<String, String> cookies = new HashMap<>();

    private HttpResponse<String> page;

    public Browser open(String url) throws IOException, InterruptedException {
        return load(HttpRequest.newBuilder(URI.create(url)));
    }

    /** Fills in the page's form and sends it. */
    public Browser submit(Map<String, String> fields) throws IOException, InterruptedException {
        Matcher form = FORM.matcher(page.body());
        assertThat(form.find()).as(page.body()).isTrue();
        Map<String, String> values = new HashMap<>(fields);
        HIDDEN.matcher(page.body()).results().forEach(input -> values.putIfAbsent(input.group(1), input.group(2)));
        return load(HttpRequest.newBuilder(page.uri().resolve(form.group(1).replace("&amp;", "&")))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(values.entrySet().stream()
                        .map(field -> field.getKey() + "="
                                + java.net.URLEncoder.encode(field.getValue(), StandardCharsets.UTF_8))
                        .collect(joining("&")))));
    }

    public String text() {
        return page.body();
    }

    private Browser load(HttpRequest.Builder request) throws IOException, InterruptedException {
        if (!cookies.isEmpty()) {
            request.header("Cookie", String.join("; ", cookies.values()));
        }
        page = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        page.headers().allValues("Set-Cookie").stream()
                .map(cookie -> cookie.split(";", 2)[0])
                .forEach(cookie -> cookies.put(cookie.split("=", 2)[0], cookie));
        Optional<String> next = page.headers().firstValue("Location");
        return next.isPresent() ? open(page.uri().resolve(next.get()).toString()) : this;
    }
}
