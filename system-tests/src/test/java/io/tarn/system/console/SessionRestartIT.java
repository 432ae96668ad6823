package io.tarn.system.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import io.tarn.system.harness.Installation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated
@ConsoleTest
class SessionRestartIT {
    @Test
    void aSessionOutlivesTheGateway(Installation tarn, Console console) {
        Page page = console.as("default", "viewer").open("/");
        console.expectFault("net::ERR_");

        tarn.without("gateway", () -> {});

        assertThat(page.evaluate("fetch('/v1/identity', {headers: {'Tarn-Session': '1'}}).then(reply => reply.text())"))
                .asString()
                .contains(console.user());
    }
}
