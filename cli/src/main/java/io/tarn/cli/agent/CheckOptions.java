package io.tarn.cli.agent;

import io.tarn.agent.health.HealthOptions;
import io.tarn.cli.Shell;
import io.tarn.cli.options.Converters;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options with which an agent finds its accelerators and its faults. */
final class CheckOptions {
    @Option(
            names = "--nvidia-smi",
            paramLabel = "PROGRAM",
            description = "Finds the GPUs; by default the one on the PATH, if any. With 'none', no GPU is offered.")
    private @Nullable String nvidiaSmi;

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
            description = "How long each check, and nvidia-smi, may take (default 30s).")
    private Duration timeout = HealthOptions.DEFAULT.timeout();

    @Option(
            names = "--min-free-disk",
            paramLabel = "SIZE",
            converter = Converters.Memory.class,
            description = "With less free for jobs' folders or the state, the disk is full (default 256Mi).")
    private long leastFreeBytes = HealthOptions.DEFAULT.leastFreeBytes();

    @Nullable
    String nvidiaSmi(Shell shell) {
        return nvidiaSmi == null ? null : located(shell, nvidiaSmi);
    }

    HealthOptions health(Shell shell) {
        return new HealthOptions(
                programs.stream().map(program -> located(shell, program)).toList(), interval, timeout, leastFreeBytes);
    }

    /** As in a shell, a name with no slash is left for the PATH. */
    private static String located(Shell shell, String program) {
        return program.contains("/")
                ? shell.folder().resolve(program).normalize().toString()
                : program;
    }
}
