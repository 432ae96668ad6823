package io.tarn.scheduler;

import static io.tarn.scheduler.ExamplePool.HALF_LIFE;
import static io.tarn.scheduler.model.Load.NO_LIMIT;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Job;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Pool;
import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Allowance;
import io.tarn.scheduler.model.Booking;
import io.tarn.scheduler.model.Load;
import io.tarn.scheduler.model.Offer;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.Plan;
import io.tarn.scheduler.model.QueuePolicy;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.model.Turn;
import io.tarn.scheduler.model.Usage;
import io.tarn.scheduler.model.Wait;
import io.tarn.scheduler.packing.Packing;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;

/** A scheduler to which random things happen, beside its own record of what job-service would have stored. */
final class RandomPool {
    private static final Wait HELD = new Wait(Job.WaitCause.HELD, "held");
    private static final List<String> USERS = List.of("ana", "ben", "cy");

    final Random random;
    final Scheduler scheduler = new Scheduler(HALF_LIFE, Packing.pack());
    final Map<String, Offer> offers = new LinkedHashMap<>();
    final Map<String, Ticket> queued = new LinkedHashMap<>();
    final Map<String, Placement> placed = new LinkedHashMap<>();
    final Set<String> held = new LinkedHashSet<>();
    final Set<String> stopping = new LinkedHashSet<>();
    List<QueuePolicy> queues = List.of();
    List<Booking> bookings = List.of();
    Instant now = ExamplePool.DAWN;

    private final Pool.Placement policy;
    private final List<Ticket> submitted = new ArrayList<>();
    private final Map<Account, Usage> usages = new LinkedHashMap<>();
    private List<Turn> turns = List.of();

    RandomPool(long seed) {
        random = new Random(new Random(seed).nextLong());
        policy = oneOf(List.of(Pool.Placement.PACK, Pool.Placement.PACK, Pool.Placement.SPREAD));
        scheduler.setPlacement(policy);
        for (int node = 2 + random.nextInt(5); node > 0; node--) {
            put(ExamplePool.offer(
                    "n" + node,
                    oneOf(List.of(8, 16)),
                    oneOf(List.of(0, 2, 4, 4)),
                    oneOf(List.of("A100", "A100", "T4"))));
        }
    }

    <T> T oneOf(Collection<T> choices) {
        return List.copyOf(choices).get(random.nextInt(choices.size()));
    }

    boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    /** With no time limit, in the default queue. */
    Ask anyAsk() {
        Ask ask = new Ask(
                        oneOf(List.of(0.5, 1.0, 2.0, 4.0, 8.0)), oneOf(List.of(0.0, 0.0, 0.3, 0.5, 1.0, 1.0, 2.0, 4.0)))
                .gib(oneOf(List.of(1, 8, 40)))
                .nodes(oneOf(List.of(1, 1, 1, 1, 2, 3)))
                .by(oneOf(USERS));
        if (chance(15)) {
            ask.model(oneOf(List.of("a100", "t4")));
        }
        if (chance(5)) {
            ask.on(oneOf(offers.values()).name()).nodes(1);
        }
        return chance(5) ? ask.exclusive() : ask;
    }

    int anyMinutes() {
        return oneOf(List.of(5, 20, 60, 240));
    }

    Ticket submit(Ask ask) {
        Ticket job = ask.ticket("job" + submitted.size(), submitted.size() + 1);
        submitted.add(job);
        scheduler.learn(job.sequence(), job.demand());
        enqueue(job);
        return job;
    }

    void enqueue(Ticket job) {
        held.remove(job.id());
        queued.put(job.id(), job);
        scheduler.enqueue(job);
        turns = scheduler.turns();
    }

    /** One that was told to stop is requeued. */
    void end(String jobId) {
        Usage usage = scheduler.release(jobId, now);
        usages.put(usage.account(), usage);
        Ticket job = placed.remove(jobId).job();
        if (stopping.remove(jobId)) {
            enqueue(job);
        }
    }

    /** Moves the clock to the next end of a time limit, and ends those jobs. */
    void endTheNext() {
        now = placed.values().stream()
                .map(Placement::expectedEnd)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        List.copyOf(placed.values()).stream()
                .filter(run -> run.expectedEnd().equals(now))
                .forEach(run -> end(run.job().id()));
    }

    Plan cycle(Allowance allowance) {
        Plan plan = scheduler.cycle(now, allowance);
        for (Placement start : plan.starts()) {
            assertThat(queued.remove(start.job().id())).isEqualTo(start.job());
            placed.put(start.job().id(), start);
        }
        plan.evictions()
                .forEach(eviction -> assertThat(stopping.add(eviction.jobId()))
                        .as("stopped once")
                        .isTrue());
        turns = scheduler.turns();
        return plan;
    }

    void anythingHappens() {
        now = now.plusSeconds(random.nextInt(600));
        int kind = random.nextInt(100);
        if (kind < 36) {
            Ask ask = anyAsk().priority(oneOf(List.of(0, 0, 0, 1, 5))).queue(oneOf(List.of("default", "spot", "lab")));
            if (chance(65)) {
                ask.minutes(anyMinutes());
            }
            if (chance(10)) {
                ask.taskOf("array" + submitted.size(), random.nextInt(3));
                submit(ask);
                submit(ask);
            }
            submit(ask);
        } else if (kind < 76) {
            withAny(stopping.isEmpty() || chance(30) ? placed.keySet() : stopping, this::end);
        } else if (kind < 80) {
            withAny(queued.keySet(), id -> {
                held.remove(id);
                scheduler.dequeue(queued.remove(id));
            });
        } else if (kind < 83) {
            withAny(queued.keySet(), id -> {
                held.add(id);
                scheduler.park(queued.get(id), HELD, Set.of());
            });
        } else if (kind < 86) {
            withAny(held, id -> enqueue(queued.get(id)));
        } else if (kind < 88) {
            withAny(placed.keySet(), id -> {
                stopping.add(id);
                scheduler.stopping(id);
            });
        } else if (kind < 94) {
            changeANode();
        } else if (kind < 97) {
            changeTheQueues();
        } else {
            changeTheBookings();
        }
    }

    private void withAny(Set<String> ids, Consumer<String> action) {
        if (!ids.isEmpty()) {
            action.accept(oneOf(ids));
        }
    }

    private void changeANode() {
        Offer node = oneOf(offers.values());
        if (chance(15)) {
            offers.remove(node.nodeId());
            scheduler.removeNode(node.nodeId());
            put(ExamplePool.offer(node.name() + "r", 16, 4, "A100"));
        } else {
            Set<Integer> disabled = chance(30) && !node.devices().isEmpty() ? Set.of(1) : Set.of();
            put(ExamplePool.changed(
                    node, chance(25) ? Node.State.ABNORMAL : Node.State.AVAILABLE, node.devices(), disabled));
        }
    }

    void put(Offer node) {
        offers.put(node.nodeId(), node);
        scheduler.putNode(node);
    }

    void changeTheQueues() {
        Set<String> nodes = chance(40) ? Set.of(oneOf(offers.values()).name()) : Set.of();
        Load limit = chance(50) ? new Load(NO_LIMIT, 24_000, NO_LIMIT, 6_000) : Load.UNLIMITED;
        Load userLimit = chance(30) ? new Load(2, NO_LIMIT, NO_LIMIT, NO_LIMIT) : Load.UNLIMITED;
        queues = List.of(
                ExamplePool.preemptible("spot"),
                new QueuePolicy(
                        "lab",
                        1 + random.nextInt(3),
                        nodes,
                        !nodes.isEmpty() && chance(50),
                        chance(30),
                        limit,
                        userLimit));
        scheduler.setQueues(queues);
    }

    private void changeTheBookings() {
        Instant start = now.plus(Duration.ofMinutes(random.nextInt(120)));
        Booking booking = new Booking(
                "booking" + now.getEpochSecond() + "-" + random.nextInt(1000),
                Set.of(oneOf(offers.values()).name()),
                chance(50) ? Set.of(oneOf(USERS)) : Set.of(),
                start,
                start.plus(Duration.ofMinutes(anyMinutes())),
                chance(50));
        bookings = bookings.isEmpty() || chance(50) ? List.of(booking) : List.of(booking, bookings.get(0));
        scheduler.setBookings(bookings);
    }

    /** A new scheduler from what was stored, which is read in any order. */
    Scheduler restarted(Random order) {
        Scheduler fresh = new Scheduler(HALF_LIFE, Packing.pack());
        fresh.setPlacement(policy);
        fresh.setQueues(queues);
        fresh.setBookings(bookings);
        shuffled(offers.values(), order).forEach(fresh::putNode);
        submitted
                .subList(Math.max(0, submitted.size() - Packing.REMEMBERED), submitted.size())
                .forEach(job -> fresh.learn(job.sequence(), job.demand()));
        shuffled(usages.values(), order).forEach(fresh::restore);
        shuffled(placed.values(), order).forEach(fresh::restore);
        stopping.forEach(fresh::stopping);
        shuffled(queued.values(), order).forEach(fresh::enqueue);
        held.forEach(id -> fresh.park(queued.get(id), HELD, Set.of()));
        fresh.restore(turns);
        return fresh;
    }

    private static <T> List<T> shuffled(Collection<T> things, Random order) {
        List<T> list = new ArrayList<>(things);
        Collections.shuffle(list, order);
        return list;
    }
}
