package io.tarn.agent.identity;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FingerprintTest {
    @Test
    void changesWithTheHostOrTheFolderAndNothingElse(@TempDir Path folder) throws IOException {
        Path state = Files.createDirectory(folder.resolve("state"));
        Path hostId = Files.writeString(folder.resolve("uuid"), "one");
        List<Path> ids = List.of(hostId, folder.resolve("absent"));
        String original = Fingerprint.of(state, ids);

        assertThat(Fingerprint.of(Files.createSymbolicLink(folder.resolve("link"), state), ids))
                .isEqualTo(original);
        assertThat(Fingerprint.of(Files.createDirectory(folder.resolve("copy")), ids))
                .isNotEqualTo(original);
        Files.writeString(hostId, "two");
        assertThat(Fingerprint.of(state, ids)).isNotEqualTo(original);
    }
}
