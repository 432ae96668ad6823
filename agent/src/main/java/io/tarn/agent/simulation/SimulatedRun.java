package io.tarn.agent.simulation;

import io.tarn.agent.v1.RunEnd.Cause;
import io.tarn.agent.v1.RunSpec;
import io.tarn.contracts.Quantities;
import io.tarn.contracts.Refusal;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * How a run on a simulated machine goes if nobody stops it.
 *
 * @param use empty if it does not start
 */
record SimulatedRun(
        Duration length,
        Cause cause,
        int exitCode,
        String message,
        Optional<SimulatedUse> use,
        Optional<SimulatedLog> log) {
    static final int ENDED_BY_TERM = 143;

    private static final int ENDED_BY_KILL = 137;
    private static final Pattern SECONDS = Pattern.compile("\\d{1,9}(\\.\\d*)?|\\.\\d+");

    static SimulatedRun of(RunSpec spec) {
        List<String> command = spec.getCommandList();
        if (command.size() != 2
                || !command.get(0).equals("sleep")
                || !SECONDS.matcher(command.get(1)).matches()) {
            return refused(
                    "This machine is simulated and starts no process: it runs only `sleep N`, with N in seconds.");
        }
        Duration length = Duration.ofNanos(
                new BigDecimal(command.get(1)).movePointRight(9).longValue());
        Optional<SimulatedUse> use;
        Optional<SimulatedLog> log;
        try {
            use = Optional.of(SimulatedUse.of(spec));
            log = SimulatedLog.of(spec, length);
        } catch (Refusal e) {
            return refused(String.valueOf(e.getMessage()));
        }
        if (use.get().outOfMemory()) {
            String message = "It was killed for using more than its memory limit of "
                    + Quantities.describeBytes(spec.getMemoryBytes()) + " (simulated).";
            return new SimulatedRun(Duration.ZERO, Cause.EXITED, ENDED_BY_KILL, message, use, log);
        }
        Duration limit = Duration.ofSeconds(
                spec.getTimeLimit().getSeconds(), spec.getTimeLimit().getNanos());
        return limit.isZero() || length.compareTo(limit) <= 0
                ? new SimulatedRun(length, Cause.EXITED, 0, "", use, log)
                : new SimulatedRun(limit, Cause.TIME_LIMIT, ENDED_BY_TERM, "", use, log);
    }

    private static SimulatedRun refused(String why) {
        return new SimulatedRun(Duration.ZERO, Cause.START_FAILED, 0, why, Optional.empty(), Optional.empty());
    }
}
