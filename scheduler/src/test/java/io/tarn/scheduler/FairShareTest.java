package io.tarn.scheduler;

import static io.tarn.scheduler.Ask.cpus;
import static io.tarn.scheduler.Ask.gpus;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.tarn.scheduler.model.Load;
import io.tarn.scheduler.model.QueuePolicy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FairShareTest {
    private static final int WEEK = 7 * 24 * 60;

    private final ExamplePool pool = new ExamplePool();

    @Test
    void usersWithEqualPastsTakeTurnsHoweverManyJobsEachSubmitted() {
        pool.node("A", 4, 0);
        pool.submit(100, "flood", cpus(1).by("ana"));
        pool.submit(2, "few", cpus(1).by("ben"));

        assertThat(pool.lineup()).startsWith("flood1", "few1", "flood2", "few2", "flood3");
        assertThat(pool.starts()).containsExactly("flood1", "few1", "flood2", "few2");
    }

    @Test
    void whoeverHasUsedLessGoesFirstButPriorityComesBeforeThat() {
        pool.node("A", 16, 8);
        pool.run("past", gpus(8).by("ana"));
        pool.at(600);
        pool.end("past");
        pool.submit("ana", gpus(1).by("ana"));
        pool.submit(2, "ben", gpus(1).by("ben"));
        pool.submit("urgent", gpus(1).by("ana").priority(1));

        assertThat(pool.starts()).containsExactly("urgent", "ben1", "ben2", "ana");
    }

    @Test
    void useCountsHalfAfterAHalfLife() {
        pool.node("A", 16, 8);
        pool.run("past", gpus(8).by("ana"));
        pool.at(WEEK);
        assertThat(recentShare()).as("while it runs").isCloseTo(0.5, within(1e-6));

        pool.end("past");
        assertThat(recentShare()).isCloseTo(0.5, within(1e-6));
        pool.at(2 * WEEK);
        assertThat(recentShare()).isCloseTo(0.25, within(1e-6));
    }

    @Test
    void busyQueuesShareThePoolByTheirWeights() {
        pool.node("A", 16, 8);
        pool.scheduler.setQueues(
                List.of(new QueuePolicy("heavy", 3, Set.of(), false, false, Load.UNLIMITED, Load.UNLIMITED)));
        pool.submit(1000, "light", gpus(1));
        pool.submit(1000, "heavy", gpus(1).queue("heavy"));

        List<String> started = new ArrayList<>(pool.starts());
        Deque<String> running = new ArrayDeque<>(started);
        for (int step = 1; started.size() < 800; step++) {
            pool.at(10 * step);
            pool.end(running.remove());
            List<String> next = pool.starts();
            running.addAll(next);
            started.addAll(next);
        }
        assertThat(started.stream().filter(id -> id.startsWith("heavy")).count())
                .isCloseTo(600L, within(10L));
    }

    private double recentShare() {
        return pool.scheduler.use(QueuePolicy.DEFAULT, pool.now).get(1).recentShare();
    }
}
