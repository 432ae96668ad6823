package io.tarn.agent.health;

import io.tarn.agent.keeper.GuardedProgram;
import io.tarn.agent.keeper.Scripts;
import io.tarn.api.v1.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** One of the operator's check programs, which passes by exiting with 0 in time. */
final class ProgramCheck implements Check {
    private static final int KEPT_BYTES = 16 << 10;

    private final GuardedProgram program;

    ProgramCheck(Scripts scripts, String program, Duration timeout) {
        this.program = new GuardedProgram(scripts, List.of(program), timeout, KEPT_BYTES);
    }

    @Override
    public Optional<Fault> run() throws InterruptedException {
        GuardedProgram.Result result = program.run();
        return result.succeeded()
                ? Optional.empty()
                : Optional.of(Fault.newBuilder()
                        .setKind(Fault.Kind.CHECK_FAILED)
                        .setMessage("The check " + program.name() + " " + result.describe())
                        .build());
    }
}
