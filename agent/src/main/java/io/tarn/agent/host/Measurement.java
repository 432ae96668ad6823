package io.tarn.agent.host;

import com.sun.management.OperatingSystemMXBean;
import io.tarn.api.v1.Size;
import java.lang.management.ManagementFactory;

/** What this host offers to this process. The JVM's figures heed CPU affinity and cgroup limits. */
public record Measurement(String hostName, Size size, String operatingSystem) {
    public static Measurement take(HostRoot root) {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        Size size = Size.newBuilder()
                .setArchitecture(system.getArch().equals("amd64") ? "x86_64" : system.getArch())
                .setCpuMillis(system.getAvailableProcessors() * 1000)
                .setMemoryBytes(system.getTotalMemorySize())
                .build();
        return new Measurement(
                Programs.output("uname", "-n").orElse("machine"),
                size,
                root.distribution().orElse(system.getName() + " " + system.getVersion()));
    }
}
