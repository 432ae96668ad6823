package io.tarn.agent.host;

import io.tarn.api.v1.Reading;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads how much of the whole host's CPUs, memory and disk is in use. For use by one thread. */
public final class HostMeter {
    private final Path proc;
    private final Path folder;
    private Optional<Ticks> before;

    /** Of all CPUs since the boot. */
    private record Ticks(long busy, long all, int cpus) {}

    /** @param folder on the disk that is measured */
    public HostMeter(Path proc, Path folder) {
        this.proc = proc;
        this.folder = folder;
        this.before = ticks();
    }

    /** What cannot be read is left out. */
    public Reading.Builder read() {
        Reading.Builder reading = Reading.newBuilder();
        Optional<Ticks> now = ticks();
        now.ifPresent(ticks -> reading.setCpuTotalMillis(1000 * ticks.cpus()));
        if (now.isPresent()
                && before.isPresent()
                && now.get().all() > before.get().all()) {
            double part = (double) (now.get().busy() - before.get().busy())
                    / (now.get().all() - before.get().all());
            reading.setCpuMillis((int) Math.round(Math.min(Math.max(part, 0), 1) * reading.getCpuTotalMillis()));
        }
        before = now;

        List<String> memory = lines("meminfo");
        bytes(memory, "MemTotal").ifPresent(total -> {
            reading.setMemoryTotalBytes(total);
            bytes(memory, "MemAvailable").ifPresent(available -> reading.setMemoryUsedBytes(total - available));
        });

        long disk = folder.toFile().getTotalSpace();
        if (disk > 0) {
            reading.setDiskTotalBytes(disk)
                    .setDiskUsedBytes(disk - folder.toFile().getFreeSpace());
        }
        return reading;
    }

    /** The columns of proc_stat(5) are user, nice, system, idle, iowait, irq, softirq and steal; guests are in user. */
    private Optional<Ticks> ticks() {
        List<String> lines = lines("stat");
        int cpus =
                (int) lines.stream().filter(line -> line.matches("cpu\\d+ .*")).count();
        return lines.stream()
                .filter(line -> cpus > 0 && line.matches("cpu( +\\d{1,18}){8,} *"))
                .findFirst()
                .map(line -> {
                    long[] column = Stream.of(line.split(" +", -1))
                            .skip(1)
                            .limit(8)
                            .mapToLong(Long::parseLong)
                            .toArray();
                    long busy = column[0] + column[1] + column[2] + column[5] + column[6];
                    return new Ticks(busy, busy + column[3] + column[4] + column[7], cpus);
                });
    }

    private static Optional<Long> bytes(List<String> meminfo, String name) {
        return meminfo.stream()
                .filter(line -> line.matches(name + ": +\\d{1,15} kB"))
                .findFirst()
                .map(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10);
    }

    private List<String> lines(String file) {
        try {
            return Files.readAllLines(proc.resolve(file));
        } catch (IOException e) {
            return List.of();
        }
    }
}
