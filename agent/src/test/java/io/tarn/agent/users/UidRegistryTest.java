package io.tarn.agent.users;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.agent.UidRange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UidRegistryTest {
    private static final UidRange RANGE = UidRange.parse(" 5000-5002 ");

    @TempDir
    Path folder;

    @Test
    void allotsEachUidOnceAndPassesOverAccounts() throws IOException {
        assertThat(registry().uidOf("one\n5002 two", RANGE)).isEqualTo(5000);
        assertThat(registry().uidOf("two", RANGE)).isEqualTo(5002);
        assertThat(registry().uidOf("one\n5002 two", UidRange.DEFAULT)).isEqualTo(5000);
        assertThatThrownBy(() -> registry().uidOf("three", RANGE)).hasMessageContaining("no uid left");
    }

    @Test
    void namesADamagedLine() throws IOException {
        Path file = Files.createDirectory(folder.resolve("users")).resolve("uids");

        Files.writeString(file, "version 1\r\n\r\n5000 one \r\n");
        assertThat(registry().uidOf("one", RANGE)).isEqualTo(5000);
        Files.writeString(file, "version 1\n0 one\n");
        assertThatThrownBy(() -> registry().uidOf("one", RANGE)).hasMessageStartingWith("Line 2 of");
    }

    @Test
    void aRangeRunsUpwardsAboveTheSystemsUids() {
        assertThatThrownBy(() -> UidRange.parse("0-5000")).hasMessageContaining("1000 or above");
        assertThatThrownBy(() -> UidRange.parse("6000-5000")).hasMessageContaining("upwards");
        assertThatThrownBy(() -> UidRange.parse("many")).hasMessageContaining("written like 40000-59999");
    }

    private UidRegistry registry() {
        return new UidRegistry(folder, uid -> uid == 5001);
    }
}
