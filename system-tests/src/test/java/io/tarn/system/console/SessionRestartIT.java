package io.tarn.system.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.RequestOptions;
import io.tarn.system.harness.Installation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated
@ConsoleTest
class SessionRestartIT {
    @Test
    void aSessionOutlivesTheGateway(Installation tarn, Console console) {
        Page page = console.as("default", "viewer").open("/");
        page.navigate("about:blank");

        tarn.without("gateway", () -> {});

        assertThat(page.request()
                        .get("/v1/identity", RequestOptions.create().setHeader("Tarn-Session", "1"))
                        .text())
                .contains(console.user());
    }
}
