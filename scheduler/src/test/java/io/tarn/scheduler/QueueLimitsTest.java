package io.tarn.scheduler;

import static io.tarn.scheduler.Ask.cpus;
import static io.tarn.scheduler.Ask.gpus;
import static io.tarn.scheduler.model.Load.NO_LIMIT;
import static io.tarn.scheduler.model.Load.UNLIMITED;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Job.WaitCause;
import io.tarn.scheduler.model.Load;
import io.tarn.scheduler.model.QueuePolicy;
import io.tarn.scheduler.model.Wait;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class QueueLimitsTest {
    private static final Load FOUR_GPUS = new Load(NO_LIMIT, NO_LIMIT, NO_LIMIT, 4000);

    private final ExamplePool pool = new ExamplePool();

    @BeforeEach
    void twoNodes() {
        List.of("A", "B").forEach(name -> pool.node(name, 16, 8));
    }

    @Test
    void aQueueAtItsLimitHoldsUpNoOtherQueue() {
        setQueue(Set.of(), false, FOUR_GPUS, UNLIMITED);
        pool.submit(2, "lab", gpus(3).queue("lab"));
        pool.submit("no-gpu", cpus(1).queue("lab"));
        pool.submit("other", gpus(8));

        assertThat(pool.starts()).containsExactlyInAnyOrder("lab1", "no-gpu", "other");
        assertThat(pool.why("lab2"))
                .isEqualTo(new Wait(
                        WaitCause.QUEUE_LIMIT,
                        "queue lab may have 4 GPUs at once, and has 3 GPUs; it would add 3 GPUs"));

        setQueue(Set.of(), false, UNLIMITED, UNLIMITED);
        assertThat(pool.starts()).containsExactly("lab2");
    }

    @Test
    void aUsersLimitIsEachUsersOwn() {
        setQueue(Set.of(), false, UNLIMITED, new Load(1, NO_LIMIT, NO_LIMIT, NO_LIMIT));
        pool.submit(2, "ana", cpus(1).queue("lab").by("ana"));
        pool.submit("ben", cpus(1).queue("lab").by("ben"));

        assertThat(pool.starts()).containsExactly("ana1", "ben");
        assertThat(pool.why("ana2").cause()).isEqualTo(WaitCause.USER_LIMIT);
        pool.end("ana1");
        assertThat(pool.starts()).containsExactly("ana2");
    }

    @Test
    void smallJobsCannotKeepALargeOneOverTheLimitForEver() {
        setQueue(Set.of(), false, FOUR_GPUS, UNLIMITED);
        pool.run("running", gpus(1).queue("lab").minutes(60));
        pool.submit("large", gpus(4).queue("lab"));
        pool.submit("long", gpus(1).queue("lab"));
        pool.submit("short", gpus(1).queue("lab").minutes(30));

        assertThat(pool.starts()).containsExactly("short");
        assertThat(pool.why("long").reason())
                .isEqualTo("what is left of the limit of queue lab is kept for job large, which is ahead");
        pool.end("running", "short");
        assertThat(pool.starts()).containsExactly("large");
    }

    @Test
    void aJobBehindManyThatAreOverTheLimitStartsOnceItIsWithinIt() {
        setQueue(Set.of(), false, new Load(NO_LIMIT, 8_000, NO_LIMIT, NO_LIMIT), UNLIMITED);
        pool.run("long", cpus(7).queue("lab").on("A").minutes(600));
        pool.run("short", cpus(1).queue("lab").on("A").minutes(10));
        IntStream.range(1, 200)
                .forEach(minutes ->
                        pool.submit("large" + minutes, cpus(2).queue("lab").minutes(minutes)));
        pool.submit("small", cpus(1).queue("lab").on("B").minutes(10));
        assertThat(pool.starts()).isEmpty();

        pool.end("short");
        assertThat(pool.starts()).containsExactly("small");
    }

    @Test
    void aQueueKeepsToItsNodesAndOthersUseThemUnlessTheyAreDedicated() {
        setQueue(Set.of("B"), true, UNLIMITED, UNLIMITED);
        pool.submit(2, "other", gpus(8));
        assertThat(pool.starts()).containsExactly("other1");
        assertThat(pool.nodesOf("other1")).containsExactly("A");

        setQueue(Set.of("B"), false, UNLIMITED, UNLIMITED);
        assertThat(pool.starts()).containsExactly("other2");
        pool.end("other1");
        pool.submit("lab", gpus(1).queue("lab"));
        assertThat(pool.starts()).isEmpty();
    }

    @Test
    void anArrayRunsNoMoreTasksAtOnceThanItSaid() {
        pool.submit(5, "task", cpus(1).taskOf("array", 2));
        pool.submit("other", cpus(1));

        assertThat(pool.starts()).containsExactly("task1", "task2", "other");
        assertThat(pool.why("task3")).isEqualTo(new Wait(WaitCause.ARRAY_LIMIT, "its array may run 2 tasks at once"));
        pool.end("task2");
        assertThat(pool.starts()).containsExactly("task3");
    }

    private void setQueue(Set<String> nodes, boolean dedicated, Load limit, Load userLimit) {
        pool.scheduler.setQueues(List.of(new QueuePolicy("lab", 1, nodes, dedicated, false, limit, userLimit)));
    }
}
