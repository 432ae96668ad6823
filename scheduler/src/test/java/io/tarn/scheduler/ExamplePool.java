package io.tarn.scheduler;

import static io.tarn.scheduler.Ask.GIB;

import io.tarn.api.v1.Node;
import io.tarn.scheduler.model.Allowance;
import io.tarn.scheduler.model.Device;
import io.tarn.scheduler.model.Eviction;
import io.tarn.scheduler.model.Load;
import io.tarn.scheduler.model.Offer;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.Plan;
import io.tarn.scheduler.model.QueuePolicy;
import io.tarn.scheduler.model.Slot;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.model.Wait;
import io.tarn.scheduler.packing.Packing;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** A scheduler with a clock, whose jobs are known by name. */
final class ExamplePool {
    static final Instant DAWN = Instant.parse("2027-01-04T06:00:00Z");
    static final Duration HALF_LIFE = Duration.ofDays(7);

    final Scheduler scheduler = new Scheduler(HALF_LIFE, Packing.pack());
    private final Map<String, Ticket> jobs = new HashMap<>();
    Instant now = DAWN;

    static Offer offer(String name, int cpus, int gpus, String model) {
        List<Device> devices = IntStream.range(0, gpus)
                .mapToObj(index -> new Device(index, "GPU-" + name + index, model))
                .toList();
        return new Offer(
                "id-" + name,
                name,
                Node.State.AVAILABLE,
                cpus * 1000L,
                64 * GIB,
                devices,
                Set.of(),
                false,
                List.of(),
                false);
    }

    static Offer changed(Offer node, Node.State state, List<Device> devices, Set<Integer> disabled) {
        return new Offer(
                node.nodeId(),
                node.name(),
                state,
                node.cpuMillis(),
                node.memoryBytes(),
                devices,
                disabled,
                false,
                List.of(),
                false);
    }

    static QueuePolicy preemptible(String name) {
        return new QueuePolicy(name, 1, Set.of(), false, true, Load.UNLIMITED, Load.UNLIMITED);
    }

    static Instant minute(int afterDawn) {
        return DAWN.plus(Duration.ofMinutes(afterDawn));
    }

    Offer node(String name, int cpus, int gpus) {
        return node(name, cpus, gpus, "NVIDIA A100-SXM4-80GB");
    }

    Offer node(String name, int cpus, int gpus, String model) {
        Offer offer = offer(name, cpus, gpus, model);
        scheduler.putNode(offer);
        return offer;
    }

    Ticket submit(String id, Ask ask) {
        Ticket job = ask.ticket(id, jobs.size() + 1);
        jobs.put(id, job);
        scheduler.learn(job.sequence(), job.demand());
        scheduler.enqueue(job);
        return job;
    }

    /** Submits prefix1, prefix2 and so on. */
    void submit(int count, String prefix, Ask ask) {
        IntStream.rangeClosed(1, count).forEach(number -> submit(prefix + number, ask));
    }

    /** For a job that starts at once. */
    void run(String id, Ask ask) {
        submit(id, ask);
        if (!starts().equals(List.of(id))) {
            throw new AssertionError(id + " did not start alone");
        }
    }

    Plan cycle() {
        return scheduler.cycle(now, Allowance.unlimited());
    }

    List<String> starts() {
        return cycle().starts().stream().map(placement -> placement.job().id()).toList();
    }

    List<String> evictions() {
        return cycle().evictions().stream().map(Eviction::jobId).toList();
    }

    void end(String... ids) {
        List.of(ids).forEach(id -> scheduler.release(id, now));
    }

    void at(int minutesAfterDawn) {
        now = minute(minutesAfterDawn);
    }

    Ticket job(String id) {
        return jobs.get(id);
    }

    Placement placement(String id) {
        return scheduler.placements().stream()
                .filter(placed -> placed.job().id().equals(id))
                .findAny()
                .orElseThrow();
    }

    List<String> nodesOf(String id) {
        return placement(id).slots().stream().map(Slot::nodeName).toList();
    }

    List<String> devicesOf(String id) {
        return placement(id).slots().stream()
                .flatMap(slot -> slot.devices().stream())
                .map(Device::uuid)
                .toList();
    }

    Wait why(String id) {
        return scheduler.why(job(id), now);
    }

    List<String> lineup() {
        return scheduler.lineup(now).inOrder().stream().map(Ticket::id).toList();
    }

    Map<String, Instant> estimates() {
        return scheduler.forecast(now).starts();
    }
}
