package io.tarn.event.sizing;

import com.google.protobuf.Message;
import io.quarkus.runtime.Startup;
import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.RunSpec;
import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.RunUsage;
import io.tarn.events.v1.FlavorChanged;
import io.tarn.events.v1.RunAssigned;
import io.tarn.events.v1.RunEnded;
import io.tarn.events.v1.RunStarted;
import io.tarn.kit.events.Event;
import io.tarn.kit.store.Chores;
import io.tarn.kit.store.Transaction;
import io.vertx.core.buffer.Buffer;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;

/** Keeps a row for each run, and the flavors' prices. A batch takes one statement for each kind of event in it. */
@Startup
@Singleton
public final class RunRecorder {
    public static final List<Message> READS = List.of(
            FlavorChanged.getDefaultInstance(),
            RunAssigned.getDefaultInstance(),
            RunStarted.getDefaultInstance(),
            RunEnded.getDefaultInstance());

    /** A run's end is missed if this service is down for longer than the topics keep their events. */
    private static final Duration LONGEST_RUN = Duration.ofDays(400);

    private final SizingSettings settings;

    RunRecorder(Chores chores, SizingSettings settings) {
        if (settings.retention().compareTo(Duration.ofDays(1)) < 0) {
            throw new IllegalArgumentException("TARN_SIZING_RETENTION must be a day or more, such as 90d.");
        }
        this.settings = settings;
        chores.regularly("prune run_use", this::prune);
    }

    public static boolean reads(Event<?> fact) {
        return READS.contains(fact.payload().getDefaultInstanceForType());
    }

    public Uni<Void> record(Transaction transaction, List<Event<?>> facts) {
        return Transaction.each(
                        Event.select(facts, FlavorChanged.class),
                        event -> price(transaction, event.payload().getFlavor()))
                .chain(() -> assigned(Event.select(facts, RunAssigned.class)).run(transaction))
                .chain(() -> started(Event.select(facts, RunStarted.class)).run(transaction))
                .chain(() -> ended(Event.select(facts, RunEnded.class)).run(transaction));
    }

    Uni<Integer> prune(Transaction transaction) {
        OffsetDateTime now = transaction.now().atOffset(ZoneOffset.UTC);
        return transaction.execute(
                "delete from run_use where end_time < $1 or (end_time is null and first_heard < $2)",
                now.minus(settings.retention()),
                now.minus(LONGEST_RUN));
    }

    private static Uni<?> price(Transaction transaction, Flavor flavor) {
        String upsert = """
                insert into flavor_price values ($1, $2, $3)
                on conflict (flavor) do update set hourly = excluded.hourly, currency = excluded.currency""";
        return Prices.hourly(flavor)
                .map(hourly -> transaction.execute(upsert, flavor.getName(), hourly, flavor.getCurrency()))
                .orElseGet(() -> transaction.execute("delete from flavor_price where flavor = $1", flavor.getName()));
    }

    private static Upsert<RunAssigned> assigned(List<Event<RunAssigned>> events) {
        return new Upsert<>(
                        events,
                        run -> run.getSpec().getRunId(),
                        run -> run.getSpec().getJobId(),
                        "assign_time")
                .text("array_id", RunAssigned::getArrayId)
                .text("project", run -> run.getSpec().getProject())
                .text("user_id", run -> run.getSpec().getUserId())
                .text("user_name", run -> run.getSpec().getUser())
                .text("job_name", RunAssigned::getJobName)
                .integer("number", run -> run.getSpec().getNumber())
                .integer("rank", run -> run.getSpec().getRank())
                .integer("cpu_millis", run -> run.getSpec().getCpuMillis())
                .bigint("memory_bytes", run -> run.getSpec().getMemoryBytes())
                .integer("accelerator_millis", run -> acceleratorMillis(run.getSpec()))
                .bool("exclusive", RunAssigned::getExclusive)
                .text("node", RunAssigned::getNode)
                .text("flavor", RunAssigned::getFlavor)
                .integer("node_cpu_millis", run -> run.getCapacity().getCpuMillis())
                .bigint("node_memory_bytes", run -> run.getCapacity().getMemoryBytes())
                .integer("node_accelerators", run -> run.getCapacity().getAccelerators());
    }

    private static Upsert<RunStarted> started(List<Event<RunStarted>> events) {
        return new Upsert<>(events, RunStarted::getRunId, RunStarted::getJobId, "start_time");
    }

    private static Upsert<RunEnded> ended(List<Event<RunEnded>> events) {
        return new Upsert<>(events, RunEnded::getRunId, RunEnded::getJobId, "end_time")
                .bool("succeeded", run -> run.getCause() == RunEnded.Cause.EXITED && run.getExitCode() == 0)
                .column(
                        "used",
                        "bytea",
                        Buffer[]::new,
                        run -> Buffer.buffer(run.getUsage().toByteArray()))
                .real("cpu_peak", run -> run.getUsage().getCpuMillis().getPeak())
                .real("memory_peak", run -> run.getUsage().getMemoryBytes().getPeak())
                .real("accelerator_peak", run -> AcceleratorAdvice.need(run.getUsage()))
                .real("measured_seconds", run -> measuredSeconds(run.getUsage()))
                .real("idle_seconds", run -> idleSeconds(run.getUsage()));
    }

    private static int acceleratorMillis(RunSpec spec) {
        return spec.getAcceleratorIndexesCount() * spec.getAcceleratorShare();
    }

    static double measuredSeconds(RunUsage used) {
        return used.getAcceleratorsList().stream()
                .mapToDouble(device -> Run.sane(device.getMeasuredSeconds()))
                .sum();
    }

    static double idleSeconds(RunUsage used) {
        return used.getAcceleratorsList().stream()
                .mapToDouble(
                        device -> Math.min(Run.sane(device.getIdleSeconds()), Run.sane(device.getMeasuredSeconds())))
                .sum();
    }

    /** Fills in some columns of many runs' rows, and makes the rows that are not there yet. */
    private static final class Upsert<T extends Message> {
        private final List<Event<T>> events;
        private final StringJoiner names = new StringJoiner(", ");
        private final StringJoiner parameters = new StringJoiner(", ");
        private final StringJoiner updates = new StringJoiner(", ");
        private final List<Object> arrays = new ArrayList<>();

        Upsert(List<Event<T>> all, Function<T, String> runId, Function<T, String> jobId, String timeColumn) {
            // One statement may not change a row twice.
            Map<String, Event<T>> byRun = new LinkedHashMap<>();
            all.forEach(event -> byRun.putIfAbsent(runId.apply(event.payload()), event));
            events = List.copyOf(byRun.values());
            OffsetDateTime[] times = events.stream()
                    .map(event -> event.time().atOffset(ZoneOffset.UTC))
                    .toArray(OffsetDateTime[]::new);
            add("id", "text", byRun.keySet().toArray(String[]::new));
            add("pool_id", "text", events.stream().map(Event::key).toArray(String[]::new));
            add("job_id", "text", events.stream().map(Event::payload).map(jobId).toArray(String[]::new));
            add("first_heard", "timestamptz", times);
            add(timeColumn, "timestamptz", times);
            updates.add(timeColumn + " = excluded." + timeColumn);
        }

        Upsert<T> text(String name, Function<T, String> value) {
            return column(name, "text", String[]::new, value);
        }

        Upsert<T> integer(String name, Function<T, Integer> value) {
            return column(name, "int", Integer[]::new, value);
        }

        Upsert<T> bigint(String name, Function<T, Long> value) {
            return column(name, "bigint", Long[]::new, value);
        }

        Upsert<T> bool(String name, Function<T, Boolean> value) {
            return column(name, "boolean", Boolean[]::new, value);
        }

        Upsert<T> real(String name, ToDoubleFunction<T> value) {
            return column(name, "float8", Double[]::new, payload -> Run.sane(value.applyAsDouble(payload)));
        }

        <V> Upsert<T> column(String name, String type, IntFunction<V[]> array, Function<T, V> value) {
            add(name, type, events.stream().map(Event::payload).map(value).toArray(array));
            updates.add(name + " = excluded." + name);
            return this;
        }

        private void add(String name, String type, Object values) {
            arrays.add(values);
            names.add(name);
            parameters.add("$" + arrays.size() + "::" + type + "[]");
        }

        Uni<Void> run(Transaction transaction) {
            if (events.isEmpty()) {
                return Uni.createFrom().voidItem();
            }
            return transaction
                    .execute(
                            "insert into run_use (" + names + ") select * from unnest(" + parameters
                                    + ") on conflict (id) do update set " + updates,
                            arrays.toArray())
                    .replaceWithVoid();
        }
    }
}
