package io.tarn.agent.simulation;

import com.google.protobuf.ByteString;
import io.tarn.agent.journal.Entry;
import io.tarn.agent.v1.LogChunk;
import io.tarn.agent.v1.RunSpec;
import io.tarn.contracts.Refusal;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The output of a simulated run that asks for some. Each line follows from its number, so none is kept. The pause
 * between lines doubles after every thousand, which holds the longest run to a few megabytes.
 *
 * @param length of the run, if nothing stops it
 */
record SimulatedLog(Duration firstPause, Duration length) {
    private static final String VARIABLE = "TARN_SIMULATED_LOG_SECONDS";
    private static final String KEY = "log";
    private static final int LINES_A_PACE = 1000;
    private static final int MOST_LINES_A_CHUNK = 1000;

    /** How much of the log node-service has. */
    record Position(int lines, long bytes) {
        static final Position START = new Position(0, 0);

        Position after(LogChunk chunk) {
            return new Position(
                    lines + (int) chunk.getData().toStringUtf8().lines().count(),
                    bytes + chunk.getData().size());
        }
    }

    /** @throws Refusal if the variable cannot be read */
    static Optional<SimulatedLog> of(RunSpec run, Duration length) {
        return Optional.ofNullable(run.getEnvironmentMap().get(VARIABLE)).map(text -> {
            if (!text.matches("[1-9]\\d{0,4}")) {
                throw Refusal.invalid(
                        VARIABLE, "must be a whole number from 1 to 99999, not " + Refusal.quote(text) + ".");
            }
            return new SimulatedLog(Duration.ofSeconds(Long.parseLong(text)), length);
        });
    }

    static Optional<SimulatedLog> in(Entry entry) {
        return entry.value(KEY)
                .map(line -> line.split(" ", -1))
                .map(words -> new SimulatedLog(Duration.parse(words[0]), Duration.parse(words[1])));
    }

    /** For the journal. */
    Map<String, String> values() {
        return Map.of(KEY, firstPause + " " + length);
    }

    /** The run's age when it writes this line, counting from 0. */
    Duration timeOf(int line) {
        long pause = 1L << (line / LINES_A_PACE);
        return firstPause.multipliedBy(LINES_A_PACE * (pause - 1) + line % LINES_A_PACE * pause);
    }

    boolean hasMore(Position position, Duration age) {
        return timeOf(position.lines()).compareTo(age) <= 0;
    }

    /** What a run of this age has written from there on, or as much of it as a chunk holds. */
    LogChunk chunk(String runId, Position from, Duration age) {
        String text = IntStream.range(from.lines(), from.lines() + MOST_LINES_A_CHUNK)
                .takeWhile(line -> timeOf(line).compareTo(age) <= 0)
                .mapToObj(this::text)
                .collect(Collectors.joining());
        return LogChunk.newBuilder()
                .setRunId(runId)
                .setOffset(from.bytes())
                .setData(ByteString.copyFromUtf8(text))
                .build();
    }

    private String text(int line) {
        if (line == 0) {
            return "This run is simulated: no process was started, and these lines only count its time.\n";
        }
        Duration time = timeOf(line);
        return String.format(
                Locale.ROOT,
                "step %d  elapsed %d:%02d:%02d  %.3f%% done\n",
                line,
                time.toHours(),
                time.toMinutesPart(),
                time.toSecondsPart(),
                100 * SimulatedUse.seconds(time) / SimulatedUse.seconds(length));
    }
}
