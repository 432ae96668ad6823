package io.tarn.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.cli.CommandTest;
import io.tarn.local.home.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class WelcomeTest extends CommandTest {
    @Test
    void itSaysHowToReachThisReleasesCommandUnlessThePathDoes() throws IOException {
        Path release = folder.resolve("ann's release");
        PrivateFiles.write(release.resolve("tarn"), "");
        PrivateFiles.write(folder.resolve("older/tarn"), "");
        Files.createSymbolicLink(Files.createDirectory(folder.resolve("bin")).resolve("tarn"), release.resolve("tarn"));
        String export = "  export PATH='" + folder + "/ann'\\''s release':$PATH";

        assertThat(lines(release, "nowhere")).contains(export);
        assertThat(lines(release, "older:bin")).contains(export);
        assertThat(lines(release, "bin:older")).noneMatch(line -> line.contains("PATH"));
    }

    private List<String> lines(Path release, String path) {
        environment.put("PATH", path);
        Optional<Path> missing = Welcome.missingFromPath(release, shell());
        return new Welcome("http://127.0.0.1:8080", Optional.empty(), Optional.empty(), folder, missing, List.of())
                .lines();
    }
}
