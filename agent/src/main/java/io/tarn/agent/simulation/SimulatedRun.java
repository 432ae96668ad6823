package io.tarn.agent.simulation;

import io.tarn.agent.v1.RunEnd.Cause;
import io.tarn.agent.v1.RunSpec;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** How a run on a simulated machine goes if nobody stops it. */
record SimulatedRun(Duration length, Cause cause, String message) {
    private static final Pattern SECONDS = Pattern.compile("\\d{1,9}(\\.\\d*)?|\\.\\d+");

    static SimulatedRun of(RunSpec spec) {
        List<String> command = spec.getCommandList();
        if (command.size() != 2
                || !command.get(0).equals("sleep")
                || !SECONDS.matcher(command.get(1)).matches()) {
            return new SimulatedRun(
                    Duration.ZERO,
                    Cause.START_FAILED,
                    "This machine is simulated and starts no process: it runs only `sleep N`, with N in seconds.");
        }
        Duration length = Duration.ofNanos(
                new BigDecimal(command.get(1)).movePointRight(9).longValue());
        Duration limit = Duration.ofSeconds(
                spec.getTimeLimit().getSeconds(), spec.getTimeLimit().getNanos());
        return limit.isZero() || length.compareTo(limit) <= 0
                ? new SimulatedRun(length, Cause.EXITED, "")
                : new SimulatedRun(limit, Cause.TIME_LIMIT, "");
    }
}
