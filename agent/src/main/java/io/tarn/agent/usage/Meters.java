package io.tarn.agent.usage;

import io.tarn.agent.host.Disk;
import io.tarn.agent.journal.Entry;
import io.tarn.agent.journal.Journal;
import io.tarn.agent.limits.Counter;
import io.tarn.agent.session.Loop;
import io.tarn.agent.v1.RunEnd;
import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.RunReading;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Measures a machine's runs. Samples are taken on a thread of their own, so that neither a slow read of the kernel's files
 * nor a failure delays a run or its result. For any thread.
 */
public final class Meters implements AutoCloseable {
    private static final Duration TICK = Duration.ofMillis(250);
    private static final Duration SAVE_EVERY = Duration.ofSeconds(5);

    private final Journal journal;
    private final Consumer<String> log;
    private final SavedTallies file;
    private final Map<String, Tally> inherited;
    private final long pageBytes = ProcessTable.pageBytes();
    private final Map<String, Meter> meters = new ConcurrentSkipListMap<>();
    private final Loop sampler = new Loop("meters", failure -> complain(failure.toString()));

    // These are the sampler's.
    private Map<String, Tally> saved;
    private @Nullable ProcessTable processes;
    private String lastComplaint = "";

    public Meters(Journal journal, Consumer<String> log) throws IOException {
        this.journal = journal;
        this.log = log;
        this.file = new SavedTallies(journal.usageFile());
        this.inherited = file.load();
        this.saved = inherited;
    }

    /** Once the runs of an earlier agent have been added, whose tallies the first save would otherwise drop. */
    public void start() {
        sampler.repeat(TICK, guarded(this::sample));
        sampler.repeat(SAVE_EVERY, guarded(this::save));
    }

    /** Begins to measure the run whose journal entry has these values. */
    public void add(String runId, Instant start, Map<String, String> values) {
        meters.put(runId, new Meter(runId, start, values, Optional.ofNullable(inherited.get(runId)), pageBytes));
    }

    /**
     * Adds what the run used to its end.
     *
     * @param values what its keeper journalled
     */
    public RunEnd finish(RunEnd end, Map<String, String> values) {
        Meter meter = meters.get(end.getRunId());
        return meter == null ? end : meter.finish(end, values);
    }

    /** Once its end is stored. */
    public void forget(String runId) {
        meters.remove(runId);
    }

    /** Adds what has just been read of the accelerators to their holders' sums, and tells of each running run. */
    public List<RunReading> measure(List<AcceleratorReading> accelerators) {
        Instant now = Instant.now();
        meters.values().forEach(meter -> meter.count(now, accelerators));
        return meters.values().stream()
                .flatMap(meter -> meter.read(now, accelerators).stream())
                .toList();
    }

    public List<String> holdersOf(AcceleratorReading accelerator) {
        return meters.values().stream()
                .filter(meter -> meter.holds(accelerator))
                .map(meter -> meter.runId)
                .toList();
    }

    @Override
    public void close() {
        sampler.execute(guarded(this::save));
        sampler.close();
    }

    private void sample() throws IOException {
        processes = null;
        for (Meter meter : meters.values()) {
            if (meter.isDue(Instant.now())) {
                Map<Counter, Long> counters = new HashMap<>(meter.cgroups.read());
                if (!meter.contained
                        && (!counters.containsKey(Counter.CPU) || !counters.containsKey(Counter.CHARGED))) {
                    fromProcesses(meter.runId).forEach(counters::putIfAbsent);
                }
                // Less than this is a run that is just starting or ending.
                boolean whole = counters.containsKey(Counter.CPU)
                        && (counters.containsKey(Counter.PAGE_FAULTS) || counters.containsKey(Counter.RESIDENT));
                meter.sample(Instant.now(), whole ? counters : Map.of());
            }
        }
    }

    private Map<Counter, Long> fromProcesses(String runId) throws IOException {
        Optional<String> keeper = journal.find(runId).flatMap(entry -> entry.value(Entry.KEEPER));
        if (keeper.isEmpty()) {
            return Map.of();
        }
        if (processes == null) {
            processes = new ProcessTable(Path.of("/proc"));
        }
        return processes.below(Long.parseLong(keeper.get()), pageBytes);
    }

    private void save() throws IOException {
        Map<String, Tally> tallies = new HashMap<>();
        meters.forEach((runId, meter) -> tallies.put(runId, meter.tally()));
        tallies.values().removeIf(tally -> tally.age() == 0);
        if (!tallies.equals(saved)) {
            file.save(tallies);
            saved = tallies;
        }
    }

    /** So that it is repeated all the same. */
    private Loop.Task guarded(Loop.Task task) {
        return () -> {
            try {
                task.run();
            } catch (IOException e) {
                complain(Disk.describe(e));
            } catch (RuntimeException e) {
                complain(e.toString());
            }
        };
    }

    private void complain(String problem) {
        if (!problem.equals(lastComplaint)) {
            lastComplaint = problem;
            log.accept("Some of what runs use goes unrecorded: " + problem + ".");
        }
    }
}
