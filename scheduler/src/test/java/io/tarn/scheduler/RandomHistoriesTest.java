package io.tarn.scheduler;

import static io.tarn.scheduler.Ask.GIB;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Job;
import io.tarn.scheduler.model.Allowance;
import io.tarn.scheduler.model.Eviction;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.Plan;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.model.Turn;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RandomHistoriesTest {
    private static final int STEPS = 300;

    static LongStream seeds() {
        long first = Long.getLong("seed", 0);
        return LongStream.range(first, first + Integer.getInteger("histories", 25));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void nothingIsOvercommittedNoGangIsPartialAndEveryJobThatCanFitStartsInTheEnd(long seed) {
        RandomPool pool = new RandomPool(seed);
        Ledger ledger = new Ledger(pool);
        pool.changeTheQueues();
        for (int step = 0; step < STEPS; step++) {
            pool.anythingHappens();
            settle(pool, ledger);
        }

        List.copyOf(pool.held).forEach(id -> pool.enqueue(pool.queued.get(id)));
        settle(pool, ledger);
        for (int step = 0;
                !pool.placed.isEmpty() || pool.scheduler.nextWake(pool.now).isPresent();
                step++) {
            assertThat(step).as("steps to run the queue out").isLessThan(10 * STEPS);
            if (pool.placed.isEmpty()) {
                pool.now = pool.scheduler.nextWake(pool.now).orElseThrow();
            } else {
                pool.end(pool.oneOf(pool.placed.keySet()));
            }
            settle(pool, ledger);
        }
        assertThat(pool.queued.values()).noneMatch(ledger::couldEverStart);
    }

    /** Runs cycles with small allowances for as long as one is needed. */
    private static void settle(RandomPool pool, Ledger ledger) {
        do {
            Plan plan = pool.cycle(new Allowance(1 + pool.random.nextInt(4), GIB));
            plan.starts().forEach(ledger::assertAllowed);
            plan.evictions().forEach(eviction -> assertJustified(eviction, pool, ledger));
        } while (pool.scheduler.needsCycle());
        assertThat(pool.scheduler.queued()).isEqualTo(pool.queued.size());
        for (Ticket job : pool.queued.values()) {
            assertThat(pool.scheduler.why(job, pool.now).cause())
                    .as("why %s waits", job)
                    .isNotEqualTo(Job.WaitCause.WAIT_CAUSE_UNSPECIFIED);
        }
    }

    private static void assertJustified(Eviction eviction, RandomPool pool, Ledger ledger) {
        Ticket victim = pool.placed.get(eviction.jobId()).job();
        String cause = eviction.why().substring(eviction.why().lastIndexOf(' ') + 1);
        if (eviction.why().startsWith("preempted")) {
            Ticket urgent = pool.queued.containsKey(cause)
                    ? pool.queued.get(cause)
                    : pool.placed.get(cause).job();
            assertThat(ledger.queueOf(victim).preemptible()).isTrue();
            assertThat(victim.priority()).isLessThan(urgent.priority());
        } else {
            assertThat(pool.bookings)
                    .anyMatch(booking -> booking.name().equals(cause)
                            && booking.force()
                            && !booking.users().contains(victim.account().user()));
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aRestartRebuildsTheSameState(long seed) {
        RandomPool pool = new RandomPool(seed);
        pool.changeTheQueues();
        for (int step = 0; step < STEPS; step++) {
            pool.anythingHappens();
            Scheduler restarted = pool.restarted(new Random(step));

            assertThat(restarted.cycle(pool.now, Allowance.unlimited()))
                    .as("step %d", step)
                    .isEqualTo(pool.cycle(Allowance.unlimited()));
            assertThat(restarted.turns()).as("step %d", step).isEqualTo(pool.scheduler.turns());
            List<Ticket> lineup = pool.scheduler.lineup(pool.now).inOrder();
            assertThat(lineup).containsExactlyInAnyOrderElementsOf(pool.queued.values());
            for (Ticket job : lineup) {
                assertThat(restarted.position(job, pool.now)).hasValue(lineup.indexOf(job) + 1);
                assertThat(restarted.why(job, pool.now)).isEqualTo(pool.scheduler.why(job, pool.now));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void backfillNeverDelaysTheReservation(long seed) {
        RandomPool pool = new RandomPool(seed);
        Ledger ledger = new Ledger(pool);
        Ticket first = null;
        Instant promised = Ticket.NEVER;
        int kept = 0;
        for (int step = 0; step < 2 * STEPS; step++) {
            Instant nextEnd = pool.placed.values().stream()
                    .map(Placement::expectedEnd)
                    .min(Instant::compareTo)
                    .orElse(Ticket.NEVER);
            Instant later = pool.now.plusSeconds(pool.random.nextInt(600));
            if (!later.isBefore(nextEnd)) {
                pool.endTheNext();
            } else if (pool.placed.isEmpty() || pool.chance(75)) {
                pool.now = later;
                Ask ask = pool.anyAsk();
                pool.submit(pool.chance(10) ? ask : ask.minutes(pool.anyMinutes()));
            } else {
                pool.end(pool.oneOf(pool.placed.keySet()));
            }
            pool.cycle(Allowance.unlimited());

            if (first != null && pool.queued.containsKey(first.id())) {
                assertThat(pool.now).as("%s has not started", first).isBefore(promised);
                assertThat(ledger.soonestRoomFor(first))
                        .as("room for %s", first)
                        .isBeforeOrEqualTo(promised);
            } else if (first != null) {
                kept++;
            }
            first = pool.scheduler.turns().stream().map(Turn::job).findFirst().orElse(null);
            promised = first == null ? Ticket.NEVER : ledger.soonestRoomFor(first);
        }
        assertThat(kept).as("reservations that were kept").isPositive();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noStreamOfJobsWithoutTimeLimitsStarvesOne(long seed) {
        RandomPool pool = new RandomPool(seed);
        Ledger ledger = new Ledger(pool);
        for (int step = 0; step < 30; step++) {
            pool.submit(pool.anyAsk());
            pool.cycle(Allowance.unlimited());
        }
        List<String> early = pool.queued.values().stream()
                .filter(ledger::couldEverStart)
                .map(Ticket::id)
                .toList();

        for (int step = 0; early.stream().anyMatch(pool.queued::containsKey); step++) {
            assertThat(step).as("steps until all of %s have started", early).isLessThan(20 * STEPS);
            pool.now = pool.now.plusSeconds(300);
            pool.end(pool.oneOf(pool.placed.keySet()));
            pool.submit(new Ask(1, pool.oneOf(List.of(0, 1))).by(pool.oneOf(List.of("ana", "ben", "cy", "di"))));
            pool.submit(Ask.cpus(1).by("di"));
            pool.cycle(Allowance.unlimited());
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aJobThatNeedsWholeNodesStartsThoughOthersHoldJobsThatNeverEnd(long seed) {
        Random random = new Random(seed);
        ExamplePool pool = new ExamplePool();
        List.of("A", "B", "C", "D", "E").forEach(name -> pool.node(name, 8, 0));
        List.of("A", "B", "C")
                .forEach(name -> pool.run("service-" + name, Ask.cpus(1).on(name)));
        pool.submit(37, "first", Ask.cpus(1));
        List<String> started = pool.starts();
        pool.submit("large", Ask.cpus(8).nodes(1 + random.nextInt(2)));
        pool.submit(5_000, "small", Ask.cpus(1));

        int longest = 60 * (1 + random.nextInt(30));
        Queue<Map.Entry<Integer, String>> ends = new PriorityQueue<>(Map.Entry.comparingByKey());
        for (int minute = 0; !started.contains("large"); started = pool.starts()) {
            assertThat(minute)
                    .as("minutes waited, beside jobs of up to %d", longest)
                    .isLessThan(4 * 60 + 6 * longest);
            for (String job : started) {
                ends.add(Map.entry(minute + longest / 2 + random.nextInt(longest / 2), job));
            }
            minute = ends.element().getKey();
            pool.at(minute);
            pool.end(ends.remove().getValue());
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void estimatesComeTrueWhenJobsLastAsLongAsTheySaid(long seed) {
        RandomPool pool = new RandomPool(seed);
        for (int step = 0; step < 60; step++) {
            pool.now = pool.now.plusSeconds(1);
            pool.submit(pool.anyAsk().minutes(pool.anyMinutes()).priority(pool.random.nextInt(2)));
            pool.cycle(Allowance.unlimited());
        }
        Map<String, Instant> estimates = pool.scheduler.forecast(pool.now).starts();

        Map<String, Instant> starts = new HashMap<>();
        while (!pool.placed.isEmpty()) {
            pool.endTheNext();
            starts.putAll(pool.cycle(Allowance.unlimited()).starts().stream()
                    .collect(toMap(start -> start.job().id(), Placement::start)));
        }
        assertThat(estimates).isEqualTo(starts);
    }
}
