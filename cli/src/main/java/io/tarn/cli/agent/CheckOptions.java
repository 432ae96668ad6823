package io.tarn.cli.agent;

import io.tarn.agent.health.HealthOptions;
import io.tarn.cli.Shell;
import io.tarn.cli.options.Converters;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options with which an agent finds its faults. */
final class CheckOptions {
    @Option(
            names = "--check",
            paramLabel = "PROGRAM",
            description = "The machine has a fault unless this exits with 0. Repeat it for several.")
    private List<String> programs = new ArrayList<>();

    @Option(
            names = "--check-interval",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "The pause between rounds of checks (default 30s).")
    private Duration interval = HealthOptions.DEFAULT.interval();

    @Option(
            names = "--check-timeout",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "How long each check, nvidia-smi and npu-smi may take (default 30s).")
    private Duration timeout = HealthOptions.DEFAULT.timeout();

    @Option(
            names = "--min-free-disk",
            paramLabel = "SIZE",
            converter = Converters.Memory.class,
            description = "With less free for jobs' folders or the state, the disk is full (default 256Mi).")
    private long leastFreeBytes = HealthOptions.DEFAULT.leastFreeBytes();

    HealthOptions health(Shell shell) {
        return new HealthOptions(
                programs.stream().map(program -> located(shell, program)).toList(), interval, timeout, leastFreeBytes);
    }

    /** As in a shell, a name with no slash is left for the PATH. */
    static String located(Shell shell, String program) {
        return program.contains("/")
                ? shell.folder().resolve(program).normalize().toString()
                : program;
    }
}
