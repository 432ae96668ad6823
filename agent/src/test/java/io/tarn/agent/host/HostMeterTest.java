package io.tarn.agent.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Reading;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostMeterTest {
    @TempDir
    Path proc;

    @Test
    void cpusAreAveragedSinceTheLastReadingAndCachesAreNotInUse() throws IOException {
        Files.writeString(proc.resolve("stat"), "cpu  100 0 0 100 0 0 0 0 0 0\ncpu0 1\ncpu1 1\n");
        Files.writeString(proc.resolve("meminfo"), "MemTotal:  100 kB\nMemFree:  10 kB\nMemAvailable:  70 kB\n");
        HostMeter meter = new HostMeter(proc, proc);
        Files.writeString(proc.resolve("stat"), "cpu  110 5 5 150 20 3 2 5 10 0\ncpu0 1\ncpu1 1\n");

        Reading reading = meter.read().build();

        assertThat(reading.getCpuMillis()).isEqualTo(500);
        assertThat(reading.getCpuTotalMillis()).isEqualTo(2000);
        assertThat(reading.getMemoryUsedBytes()).isEqualTo(30 << 10);
        assertThat(reading.getMemoryTotalBytes()).isEqualTo(100 << 10);
        assertThat(reading.getDiskUsedBytes()).isBetween(1L, reading.getDiskTotalBytes());
        assertThat(meter.read().hasCpuMillis()).as("with no time gone by").isFalse();
    }

    @Test
    void whatCannotBeReadIsAbsent() {
        assertThat(new HostMeter(proc, proc.resolve("gone")).read().build()).isEqualTo(Reading.getDefaultInstance());
    }
}
