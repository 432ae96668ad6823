package io.tarn.system;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.kit.testing.TestServers;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.SharedInstallation;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedInstallation.class)
class MachineCredentialsIT {
    private final Installation tarn;
    private final String name = TestServers.uniqueName("keyed");

    MachineCredentialsIT(Installation tarn) {
        this.tarn = tarn;
    }

    @Test
    @SuppressWarnings("try")
    void aJobOutlastsARotationAndARevocationThatIsUndone() throws IOException {
        PoolClient pool = new PoolClient(tarn.admin(), "default", name);
        String job;
        try (Command agent = tarn.agent("--name", name, "--flavor", name, "--state-dir", name)) {
            until(agent::err, said -> said.contains("Connected"));
            job = pool.create(name, 1).submit(Map.of("command", List.of("sleep", "600")));
            pool.await(job, "RUNNING");
            String enrolled = credential("createTime");

            tarn.tarn("machine", "rotate-credential", name).succeeds();
            eventually(() -> assertThat(credential("createTime")).isNotEqualTo(enrolled));
            assertThat(credential("rotationAsked")).isNotEqualTo("true");

            tarn.tarn("machine", "revoke-credential", name, "--yes").succeeds();
            assertThat(agent.fails()).contains("has been revoked");
            assertThat(pool.nodes().get(0).path("state").asText()).isEqualTo("ABNORMAL");
        }

        Files.writeString(
                tarn.folder.resolve(name + ".token"),
                tarn.tarn("machine", "join-token", "--machine", name).succeeds());
        try (Command agent = tarn.agent("--state-dir", name, "--join-token-file", name + ".token")) {
            eventually(
                    () -> assertThat(pool.nodes().get(0).path("state").asText()).isEqualTo("AVAILABLE"));
            assertThat(pool.job(job).path("state").asText()).isEqualTo("RUNNING");
            pool.delete();
        }
    }

    private String credential(String field) {
        return tarn.admin()
                .get("/v1/machines/" + name)
                .ok()
                .at("/credential/" + field)
                .asText();
    }
}
