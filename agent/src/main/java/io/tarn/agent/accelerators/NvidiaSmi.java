package io.tarn.agent.accelerators;

import io.tarn.agent.keeper.GuardedProgram;
import io.tarn.agent.keeper.Scripts;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds NVIDIA's GPUs. */
public final class NvidiaSmi implements Discovery {
    private static final int LONGEST_REPORT = 4 << 20;
    /** No devices, no driver, no NVML library and no program: how it ends on a machine that merely has no GPU. */
    private static final Set<Integer> NO_GPU = Set.of(6, 9, 12, 127);

    private final GuardedProgram program;
    private boolean gpusExpected;

    /** @param named the operator's program, which has to work; or null for the one on the PATH, if there is one */
    public NvidiaSmi(Scripts scripts, @Nullable String named, Duration timeout) {
        this.program = new GuardedProgram(
                scripts, List.of(Objects.requireNonNullElse(named, "nvidia-smi"), "-q", "-x"), timeout, LONGEST_REPORT);
        this.gpusExpected = named != null;
    }

    @Override
    public Survey survey() throws InterruptedException {
        GuardedProgram.Result result = program.run();
        if (!gpusExpected && NO_GPU.contains(result.exitCode().orElse(0))) {
            return Survey.NOTHING;
        }
        Optional<Survey> report = NvidiaReport.parse(result.output());
        Survey survey = report.orElse(Survey.NOTHING);
        gpusExpected |= !survey.devices().isEmpty();
        if (!result.succeeded()) {
            return survey.failed(program.name() + " " + result.describe());
        }
        return report.isPresent() ? survey : survey.failed(program.name() + " printed no report that can be read.");
    }
}
