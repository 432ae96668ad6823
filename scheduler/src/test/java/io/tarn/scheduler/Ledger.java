package io.tarn.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Node;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Device;
import io.tarn.scheduler.model.Load;
import io.tarn.scheduler.model.Offer;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.QueuePolicy;
import io.tarn.scheduler.model.Slot;
import io.tarn.scheduler.model.Ticket;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Says what may be placed by adding everything up again, with none of the scheduler's code. */
final class Ledger {
    private final RandomPool pool;

    Ledger(RandomPool pool) {
        this.pool = pool;
    }

    void assertAllowed(Placement start) {
        Ticket job = start.job();
        Demand demand = job.demand();
        List<Placement> others = pool.placed.values().stream()
                .filter(other -> !other.equals(start))
                .toList();
        assertThat(pool.held).doesNotContain(job.id());
        assertThat(start.slots())
                .map(Slot::nodeId)
                .as("a whole gang")
                .doesNotHaveDuplicates()
                .hasSize(demand.nodeCount());
        assertThat(isWithinLimits(job, others)).as("within its limits").isTrue();
        for (Slot slot : start.slots()) {
            Offer node = pool.offers.get(slot.nodeId());
            assertThat(fits(node, job, others)).as("%s fits %s", job, node).isTrue();
            assertThat(slot.devices())
                    .doesNotHaveDuplicates()
                    .hasSize(demand.accelerators())
                    .isSubsetOf(node.devices());
            assertThat(slot.devices())
                    .allMatch(device -> freeMillis(node, device, others) >= demand.acceleratorShare());
            assertThat(pool.bookings)
                    .noneMatch(booking -> booking.nodes().contains(node.name())
                            && !booking.users().contains(job.account().user())
                            && booking.start().isBefore(start.expectedEnd())
                            && booking.end().isAfter(start.start()));
        }
    }

    boolean couldEverStart(Ticket job) {
        return isWithinLimits(job, List.of()) && hasRoom(job, List.of());
    }

    /** If every job lasts as long as its time limit, and no other starts. */
    Instant soonestRoomFor(Ticket job) {
        return Stream.concat(Stream.of(pool.now), pool.placed.values().stream().map(Placement::expectedEnd))
                .sorted()
                .filter(time -> hasRoom(
                        job,
                        pool.placed.values().stream()
                                .filter(run -> run.expectedEnd().isAfter(time))
                                .toList()))
                .findFirst()
                .orElseThrow();
    }

    boolean hasRoom(Ticket job, Collection<Placement> running) {
        return pool.offers.values().stream()
                        .filter(node -> fits(node, job, running))
                        .count()
                >= job.demand().nodeCount();
    }

    private boolean fits(Offer node, Ticket job, Collection<Placement> running) {
        Demand demand = job.demand();
        List<Demand> all = Stream.concat(
                        Stream.of(demand),
                        running.stream()
                                .filter(run -> run.slots().stream()
                                        .anyMatch(slot -> slot.nodeId().equals(node.nodeId())))
                                .map(run -> run.job().demand()))
                .toList();
        return isOpenTo(node, job)
                && all.stream().mapToLong(Demand::cpuMillis).sum() <= node.cpuMillis()
                && all.stream().mapToLong(Demand::memoryBytes).sum() <= node.memoryBytes()
                && (all.size() == 1 || all.stream().noneMatch(Demand::exclusive))
                && node.devices().stream()
                                .filter(device -> freeMillis(node, device, running) >= demand.acceleratorShare())
                                .count()
                        >= demand.accelerators();
    }

    private boolean isOpenTo(Offer node, Ticket job) {
        Demand demand = job.demand();
        QueuePolicy own = queueOf(job);
        return node.state() == Node.State.AVAILABLE
                && (demand.askedNodes().isEmpty() || demand.askedNodes().contains(node.name()))
                && demand.models().stream()
                        .allMatch(model -> node.devices().stream()
                                .anyMatch(device -> device.model().equalsIgnoreCase(model)))
                && (own.nodes().contains(node.name())
                        || (own.nodes().isEmpty()
                                && pool.queues.stream()
                                        .noneMatch(queue -> queue.dedicated()
                                                && queue.nodes().contains(node.name()))));
    }

    private static int freeMillis(Offer node, Device device, Collection<Placement> running) {
        int used = running.stream()
                .filter(run ->
                        run.slots().stream().anyMatch(slot -> slot.devices().contains(device)))
                .mapToInt(run -> run.job().demand().acceleratorShare())
                .sum();
        return node.disabled().contains(device.index()) ? 0 : 1000 - used;
    }

    private boolean isWithinLimits(Ticket job, Collection<Placement> running) {
        QueuePolicy queue = queueOf(job);
        int maxTasks = job.array().maxRunning();
        return isWithin(
                        queue.limit(),
                        job,
                        running,
                        other -> other.account().queue().equals(queue.name()))
                && isWithin(
                        queue.userLimit(),
                        job,
                        running,
                        other -> other.account().equals(job.account()))
                && (maxTasks == 0
                        || running.stream()
                                        .filter(run -> run.job().array().equals(job.array()))
                                        .count()
                                < maxTasks);
    }

    private static boolean isWithin(Load limit, Ticket job, Collection<Placement> running, Predicate<Ticket> counts) {
        Load sum = running.stream()
                .map(Placement::job)
                .filter(counts)
                .map(other -> other.demand().load())
                .reduce(job.demand().load(), Load::plus);
        return sum.jobs() <= limit.jobs()
                && sum.cpuMillis() <= limit.cpuMillis()
                && (job.demand().accelerators() == 0 || sum.acceleratorMillis() <= limit.acceleratorMillis());
    }

    QueuePolicy queueOf(Ticket job) {
        String name = job.account().queue();
        return pool.queues.stream()
                .filter(queue -> queue.name().equals(name))
                .findAny()
                .orElse(QueuePolicy.plain(name));
    }
}
