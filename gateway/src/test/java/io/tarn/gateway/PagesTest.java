package io.tarn.gateway;

import static io.tarn.gateway.Client.ANONYMOUS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.Reason;
import io.tarn.gateway.Client.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class PagesTest extends GatewayFixture {
    @ParameterizedTest
    @ValueSource(strings = {"/", "/projects", "/projects/lab/pools/a.b?tab=nodes", "/projects/lab/admin/machines"})
    void everyViewIsTheConsolesPageUnderItsPolicy(String path) {
        Reply page = ANONYMOUS.get(path);
        Reply head = ANONYMOUS.call("HEAD", path, "");

        assertThat(page.text()).contains("<title>Tarn</title>");
        assertThat(page.header("Content-Security-Policy"))
                .contains("default-src 'none'", "script-src 'self' 'sha256-", "trusted-types lit-html")
                .doesNotContain("unsafe");
        assertThat(page.header("X-Content-Type-Options")).isEqualTo("nosniff");
        assertThat(page.header("Referrer-Policy")).isEqualTo("same-origin");
        assertThat(head.text()).isEmpty();
        assertThat(head.header("Content-Length")).isEqualTo(page.header("Content-Length"));
    }

    @ParameterizedTest
    @CsvSource({
        "/, text/html",
        "/console/vendor/lit/index.js, text/javascript",
        "/console/vendor/uplot/dist/uPlot.min.css, text/css",
        "/openapi.json, application/json"
    })
    void aFileHasItsTypeIsZippedOnRequestAndIsNotSentTwice(String path, String type) throws IOException {
        Reply plain = ANONYMOUS.get(path, "Accept-Encoding", "br, gzip;q=0");
        HttpResponse<InputStream> zipped =
                Client.send(ANONYMOUS.request(path, "Accept-Encoding", "gzip, br"), BodyHandlers.ofInputStream());
        Reply again = ANONYMOUS.get(path, "If-None-Match", plain.header("ETag"));

        assertThat(plain.header("Content-Type")).startsWith(type);
        assertThat(plain.header("Cache-Control")).isEqualTo("no-cache");
        assertThat(zipped.headers().allValues("Vary")).contains("Accept-Encoding");
        assertThat(zipped.headers().firstValue("Content-Encoding")).hasValue("gzip");
        assertThat(new String(new GZIPInputStream(zipped.body()).readAllBytes(), UTF_8))
                .isEqualTo(plain.text());
        assertThat(again.response().statusCode()).isEqualTo(304);
        assertThat(ANONYMOUS.get(path, "If-None-Match", "\"older\"").text()).isEqualTo(plain.text());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/console/none.js",
                "/console/",
                "/console/vendor",
                "/console/../application.properties",
                "/console/%2e%2e/application.properties",
                "/application.properties",
                "/projectsheet"
            })
    void nothingElseIsServed(String path) {
        ANONYMOUS.get(path).assertProblem(404, Reason.NOT_FOUND);
    }

    @Test
    void anAddressHasRoomForAHundredNodes() {
        assertThat(ANONYMOUS
                        .get("/projects/lab?" + ("node=" + "n".repeat(150) + "&").repeat(100))
                        .text())
                .contains("<title>Tarn</title>");
    }
}
