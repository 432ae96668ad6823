package io.tarn.agent.kubernetes;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import io.tarn.agent.journal.Entry;
import io.tarn.agent.journal.Journal;
import io.tarn.agent.v1.RunEnd;
import io.tarn.agent.v1.RunEnd.Cause;
import io.tarn.agent.v1.RunSpec;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A run's entry in the journal: all that must be known of it after a restart, when its pod may be gone. */
final class RunRecord {
    private static final String CREATED = "created";
    private static final String LIMIT = "limit";
    private static final String ACCELERATORS = "accelerators";

    final String id;
    private final Journal journal;
    private final Map<String, String> values = new HashMap<>();

    RunRecord(Journal journal, String id, Map<String, String> journalled) {
        this.journal = journal;
        this.id = id;
        values.putAll(journalled);
    }

    void assigned(RunSpec run, Instant now) throws IOException {
        write(Map.of(
                Entry.PROJECT,
                run.getProject(),
                CREATED,
                now.toString(),
                LIMIT,
                Long.toString(RunPod.limitSeconds(run)),
                ACCELERATORS,
                run.getAcceleratorIndexesList().stream().map(String::valueOf).collect(joining(","))));
    }

    void started(Instant time) throws IOException {
        write(Map.of(Entry.START, time.toString()));
    }

    /** The first cause stands. */
    void ends(Cause cause, String message) throws IOException {
        if (!isEnding()) {
            write(Map.of(Entry.MESSAGE, message));
            write(Map.of(Entry.CAUSE, cause.name()));
        }
    }

    void exited(int code) throws IOException {
        if (!values.containsKey(Entry.EXIT)) {
            write(Map.of(Entry.EXIT, Integer.toString(code)));
        }
    }

    String project() {
        return values.getOrDefault(Entry.PROJECT, "");
    }

    List<Integer> accelerators() {
        return Splitter.on(',')
                .omitEmptyStrings()
                .splitToStream(values.getOrDefault(ACCELERATORS, ""))
                .map(Integer::valueOf)
                .toList();
    }

    Optional<Instant> created() {
        return Optional.ofNullable(values.get(CREATED)).map(Instant::parse);
    }

    Optional<Instant> start() {
        return Optional.ofNullable(values.get(Entry.START)).map(Instant::parse);
    }

    /** Kubernetes cuts the start down to the second, and no job is to get less than it asked for. */
    Optional<Instant> deadline() {
        long seconds = Long.parseLong(values.getOrDefault(LIMIT, "0"));
        return start().filter(start -> seconds > 0).map(start -> start.plusSeconds(seconds + 1));
    }

    boolean isEnding() {
        return values.containsKey(Entry.CAUSE);
    }

    RunEnd end(Instant time) {
        return new Entry(id, values, time, false).end().orElseThrow();
    }

    private void write(Map<String, String> more) throws IOException {
        journal.write(id, more);
        values.putAll(more);
    }
}
