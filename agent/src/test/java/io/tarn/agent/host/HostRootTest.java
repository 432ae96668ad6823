package io.tarn.agent.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostRootTest {
    @TempDir
    Path folder;

    @Test
    void readsTheSystemsNameAsAShellWouldWithoutExpandingIt() throws IOException {
        Map<String, String> names = Map.of(
                "\"Debian GNU/Linux 12 (bookworm)\"", "Debian GNU/Linux 12 (bookworm)",
                "'Gentoo \\ Linux'", "Gentoo \\ Linux",
                "Bare", "Bare",
                "\"It's \\\"模\\\" \\$(id) \\\\ \\n\" ", "It's \"模\" $(id) \\ \\n");
        for (Map.Entry<String, String> name : names.entrySet()) {
            write("etc/os-release", "PRETTY_NAME=Earlier\nPRETTY_NAME=" + name.getKey() + "\n#PRETTY_NAME=Not\n");

            assertThat(new HostRoot(folder).distribution()).contains(name.getValue());
        }
    }

    @Test
    void fallsBackOnTheVendorsFileAndOnTheKernelsBootId() throws IOException {
        HostRoot root = new HostRoot(folder);
        assertThat(root.distribution()).isEmpty();
        assertThat(root.bootId()).isNotEmpty().isEqualTo(HostRoot.OWN.bootId());

        write("usr/lib/os-release", "PRETTY_NAME=Vendor");
        write("proc/sys/kernel/random/boot_id", "mine\n");

        assertThat(root.distribution()).contains("Vendor");
        assertThat(root.bootId()).isEqualTo("mine");
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text);
    }
}
