package io.tarn.agent.host;

import com.sun.management.OperatingSystemMXBean;
import io.tarn.api.v1.Size;
import java.io.IOException;
import java.io.StringReader;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;

/** What this host offers to this process. The JVM's figures heed CPU affinity and cgroup limits. */
public record Measurement(String hostName, Size size, String operatingSystem) {
    public static Measurement take() {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        Size size = Size.newBuilder()
                .setArchitecture(system.getArch().equals("amd64") ? "x86_64" : system.getArch())
                .setCpuMillis(system.getAvailableProcessors() * 1000)
                .setMemoryBytes(system.getTotalMemorySize())
                .build();
        return new Measurement(
                Programs.output("uname", "-n").orElse("machine"),
                size,
                distribution().orElse(system.getName() + " " + system.getVersion()));
    }

    private static Optional<String> distribution() {
        Properties release = new Properties();
        try {
            release.load(new StringReader(Files.readString(Path.of("/etc/os-release"))));
        } catch (IOException e) {
            return Optional.empty();
        }
        return Optional.ofNullable(release.getProperty("PRETTY_NAME")).map(name -> name.replace("\"", ""));
    }
}
