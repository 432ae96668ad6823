package io.tarn.system.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A browser on another host, as far as sign-in needs one. It trusts one certificate. */
final class Curl {
    private static final Pattern FORM = Pattern.compile("<form[^>]*action=\"([^\"]+)\"");
    private static final Pattern HIDDEN =
            Pattern.compile("<input type=\"hidden\"[^>]*name=\"([^\"]+)\"[^>]*value=\"([^\"]*)\"");

    private final Host host;
    private final Path certificate;
    private final String cookies = "cookies-" + UUID.randomUUID();

    String page = "";
    String url = "";
    int status;

    Curl(Host host, Path certificate) {
        this.host = host;
        this.certificate = certificate;
    }

    Curl open(String target, String... options) {
        List<String> words =
                new ArrayList<>(List.of("--cacert", certificate.toString(), "-b", cookies, "-c", cookies, target));
        words.addAll(List.of(options));
        String said = host.shell(
                        "curl -sSL --max-time 60 -w '\\n%{http_code} %{url_effective}' \"$@\"",
                        words.toArray(String[]::new))
                .succeeds();
        int last = said.lastIndexOf('\n') + 1;
        page = said.substring(0, last);
        status = Integer.parseInt(said.substring(last, last + 3));
        url = said.substring(last + 4);
        return this;
    }

    Curl submit(Map<String, String> fields) {
        Matcher form = FORM.matcher(page);
        assertThat(form.find()).as(page).isTrue();
        Map<String, String> values = new HashMap<>(fields);
        HIDDEN.matcher(page).results().forEach(input -> values.putIfAbsent(input.group(1), input.group(2)));
        List<String> options = new ArrayList<>();
        values.forEach((name, value) -> options.addAll(List.of("--data-urlencode", name + "=" + value)));
        return open(
                URI.create(url).resolve(form.group(1).replace("&amp;", "&")).toString(),
                options.toArray(String[]::new));
    }
}
