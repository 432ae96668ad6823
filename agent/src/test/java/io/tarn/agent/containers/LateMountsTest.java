package io.tarn.agent.containers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LateMountsTest {
    @ParameterizedTest
    @CsvSource({
        "5.12, true",
        "5.14.0-427.el9.x86_64, true",
        "6.1.0-18-amd64, true",
        "4.18.0-553.el8_10.x86_64, false",
        "5.4.0, false",
        "5.11.22, false"
    })
    void theyNeedLinux512(String release, boolean possible) {
        assertThat(obstacle(release).isEmpty()).isEqualTo(possible);
    }

    @Test
    void theyMayNotHideTarnsOwnFiles() {
        assertThat(obstacle("6.1", "/srv/etc:/etc")).contains("a mount covers /etc");
        assertThat(obstacle("6.1", "/srv/ssl:/etc/ssl")).isEmpty();
    }

    @Test
    void oneInsideAnotherNeedsAPlaceInTheNearest(@TempDir Path folder) throws IOException {
        Path data = Files.createDirectories(folder.resolve("data/models")).getParent();
        Path models = Files.createDirectory(folder.resolve("models"));
        String[] mounts = {data + ":/data", "/srv/big:/data/models/big", models + ":/data/models"};

        assertThat(obstacle("6.1", mounts)).contains("the mount point " + models + "/big does not exist");
        Files.createDirectory(models.resolve("big"));
        assertThat(obstacle("6.1", mounts)).isEmpty();
    }

    private static Optional<String> obstacle(String kernel, String... mounts) {
        return LateMounts.obstacle(
                kernel, Stream.of(mounts).map(Mount::parse).toList(), List.of(Path.of("/etc/passwd")));
    }
}
