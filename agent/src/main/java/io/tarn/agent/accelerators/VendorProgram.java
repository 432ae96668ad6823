package io.tarn.agent.accelerators;

import io.tarn.agent.keeper.GuardedProgram;
import io.tarn.agent.keeper.GuardedProgram.Result;
import io.tarn.agent.keeper.Scripts;
import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds one maker's accelerators by running its program. */
final class VendorProgram implements Discovery {
    private static final int LONGEST_REPORT = 4 << 20;
    private static final int NOT_FOUND = 127;
    /** No devices, no driver and no NVML library. */
    private static final Set<Integer> NO_GPU = Set.of(6, 9, 12);

    private static final Pattern NO_NPU = Pattern.compile("(?i)dcmi \\w+ initiali[sz]ed? failed");

    private final GuardedProgram program;
    private final Function<Result, Optional<Survey>> parser;
    private final Predicate<Result> meansNone;
    private boolean devicesExpected;

    /** @param meansNone whether that is how it fails on a machine that merely has no such device */
    private VendorProgram(
            GuardedProgram program,
            boolean named,
            Function<Result, Optional<Survey>> parser,
            Predicate<Result> meansNone) {
        this.program = program;
        this.devicesExpected = named;
        this.parser = parser;
        this.meansNone = meansNone;
    }

    /** @param named the operator's program, which has to work; or null for the one on the PATH, if there is one */
    static Discovery nvidiaSmi(Scripts scripts, @Nullable String named, Duration timeout) {
        List<String> command = List.of(Objects.requireNonNullElse(named, "nvidia-smi"), "-q", "-x");
        return new VendorProgram(
                new GuardedProgram(scripts, command, timeout, LONGEST_REPORT),
                named != null,
                result -> NvidiaReport.parse(result.output()),
                result -> NO_GPU.contains(result.exitCode().orElse(0)));
    }

    /** @param named as for {@link #nvidiaSmi} */
    static Discovery npuSmi(Scripts scripts, @Nullable String named, Duration timeout) {
        List<String> command = List.of(Objects.requireNonNullElse(named, "npu-smi"), "info");
        return new VendorProgram(
                new GuardedProgram(scripts, command, timeout, LONGEST_REPORT),
                named != null,
                // A table has no end to tell it by, so one that was cut short would pass for whole.
                result -> result.exitCode().isPresent() ? NpuReport.parse(result.output()) : Optional.empty(),
                result -> NO_NPU.matcher(result.output()).find());
    }

    @Override
    public Survey survey() throws InterruptedException {
        if (!devicesExpected && !isOnPath()) {
            return Survey.NOTHING;
        }
        Result result = program.run();
        if (!devicesExpected && (result.exitCode().orElse(0) == NOT_FOUND || meansNone.test(result))) {
            return Survey.NOTHING;
        }
        Optional<Survey> report = parser.apply(result);
        Survey survey = report.orElse(Survey.NOTHING);
        devicesExpected |= !survey.devices().isEmpty();
        if (!result.succeeded()) {
            return survey.failed(program.name() + " " + result.describe());
        }
        return report.isPresent() ? survey : survey.failed(program.name() + " printed no report that can be read.");
    }

    /** Spares most machines two processes at every reading. */
    private boolean isOnPath() {
        return Stream.of(System.getenv().getOrDefault("PATH", "/bin:/usr/bin").split(":", -1))
                .anyMatch(folder -> new File("/" + folder, program.name()).exists());
    }
}
