package io.tarn.system.console;

import com.microsoft.playwright.BrowserContext;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What no page may do: throw, log an error (as Chromium does for a policy violation or a refusal), or ask a stranger. */
final class Faults {
    private final List<String> seen = new ArrayList<>();
    private final List<List<String>> expected = new ArrayList<>();
    private final Set<String> origins = new HashSet<>();

    Faults(BrowserContext context) {
        context.onWebError(error -> seen.add("Uncaught: " + error.error()));
        context.onConsoleMessage(message -> {
            if (message.type().equals("error")) {
                seen.add("Logged: " + message.text() + " at " + message.location());
            }
        });
        context.onRequest(request -> {
            String url = request.url();
            if (url.startsWith("http") && origins.stream().noneMatch(url::startsWith)) {
                seen.add("Asked another host: " + url);
            }
        });
    }

    void allowHostOf(String url) {
        origins.add(URI.create(url).resolve("/").toString());
    }

    void expect(String... parts) {
        expected.add(List.of(parts));
    }

    List<String> unexpected() {
        return seen.stream()
                .filter(fault ->
                        expected.stream().noneMatch(parts -> parts.stream().allMatch(fault::contains)))
                .toList();
    }
}
