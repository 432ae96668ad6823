package io.tarn.node.provisioning;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.Provision;
import io.tarn.node.health.Hearing;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerdictTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    private static final Verdict.Patience PATIENCE =
            new Verdict.Patience(Duration.ofMinutes(60), Duration.ofMinutes(15));

    @ParameterizedTest
    @CsvSource({
        "REBOOT, true, new, Debian 12, 550, true, 0, Done",
        "REBOOT, false, new, Debian 12, 550, true, 600, Pending",
        "REBOOT, true, old, Debian 12, 550, true, 14, Pending",
        "REBOOT, true, old, Debian 12, 550, true, 16, has not booted again",
        "REBOOT, true, new, Debian 12, 550, false, 16, has not come back",
        "INSTALL_SYSTEM, true, new, Ubuntu 24.04.1, 550, true, 0, Done",
        "INSTALL_SYSTEM, true, old, Ubuntu 24.04.1, 550, true, 16, has not booted again",
        "INSTALL_SYSTEM, true, new, Debian 12, 550, true, 16, reports the system",
        "INSTALL_DRIVER, true, old, Debian 12, 580, true, 0, Done",
        "INSTALL_DRIVER, true, new, Debian 12, 550, true, 16, reports the driver"
    })
    void aProgramHasSucceededOnceItHasExitedAndTheAgentShowsTheEffect(
            Provision.Action action,
            boolean exited,
            String bootId,
            String system,
            String driver,
            boolean connected,
            int minutesHeard,
            String verdict) {
        Provision order = Provision.newBuilder()
                .setAction(action)
                .setOperatingSystem("Ubuntu 24.04")
                .setDriverVersion("580")
                .build();
        Host host = Host.newBuilder()
                .setBootId(bootId)
                .setOperatingSystem(system)
                .setDriverVersion(driver)
                .build();

        assertThat(Verdict.of(
                        new Verdict.Attempt(
                                order, true, "old", START, Optional.of(START).filter(time -> exited), ""),
                        new Verdict.Witness(host, connected, !connected, false),
                        PATIENCE,
                        new Hearing(START, START.plus(Duration.ofMinutes(minutesHeard)))))
                .asString()
                .contains(verdict);
    }
}
