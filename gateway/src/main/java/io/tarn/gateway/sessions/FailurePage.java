package io.tarn.gateway.sessions;

import com.google.common.html.HtmlEscapers;
import io.tarn.contracts.Refusal;
import io.tarn.gateway.pages.PagePolicy;
import io.tarn.gateway.wire.Exchange;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;

/** Tells a person why they are not signed in. Only their click tries again, so a lasting fault makes no loop. */
final class FailurePage {
    private FailurePage() {}

    static void send(Exchange exchange, Refusal refusal, String again) {
        String html = """
                <!doctype html>
                <html lang="en">
                <meta charset="utf-8">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <meta name="color-scheme" content="light dark">
                <link rel="icon" href="/console/icon.svg">
                <title>Sign-in failed - Tarn</title>
                <main>
                <h1>Sign-in failed</h1>
                <p>%s</p>
                <p><a href="%s">Try again</a></p>
                </main>
                </html>
                """.formatted(escape(refusal.getMessage()), escape(again));
        int status = switch (refusal.code()) {
            case UNAVAILABLE -> 503;
            case INTERNAL -> 500;
            default -> 400;
        };
        exchange.response()
                .setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, "text/html; charset=utf-8")
                .headers()
                .addAll(PagePolicy.headers(html));
        exchange.end(Buffer.buffer(html));
    }

    private static String escape(String text) {
        return HtmlEscapers.htmlEscaper().escape(text);
    }
}
