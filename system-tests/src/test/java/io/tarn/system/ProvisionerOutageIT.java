package io.tarn.system;

import static io.tarn.kit.testing.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.system.harness.ExampleMachine;
import io.tarn.system.harness.GatedJob;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

@ExtendWith(SharedInstallation.class)
@Isolated("It kills node-service")
class ProvisionerOutageIT {
    @Test
    void aRebootOutlivesAKillOfNodeServiceAndItsProgramRunsOnce(Installation tarn) throws IOException {
        Rest admin = tarn.admin();
        try (ExampleMachine machine = new ExampleMachine(tarn)) {
            PoolClient pool = machine.intoPool(admin, "First OS");
            GatedJob job = GatedJob.start(tarn, pool, 0);
            Path hold = Files.createFile(machine.folder().resolve("hold"));
            String reboot = machine.begin(pool, "reboot", Map.of("force", true));
            eventually(() -> assertThat(machine.calls()).isNotEmpty());

            tarn.without("node-service", () -> {});
            // Work that the new node-service has done since shows that it has had its chance to run the program again.
            tarn.local().await(tarn.local().submit("true"), "SUCCEEDED");
            Files.delete(hold);

            machine.awaitSuccess(pool, reboot);
            assertThat(machine.calls()).containsExactly("reboot");
            eventually(() -> assertThat(job.starts()).hasSize(2));
            pool.delete();
        }
    }
}
