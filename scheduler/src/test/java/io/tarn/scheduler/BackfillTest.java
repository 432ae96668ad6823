package io.tarn.scheduler;

import static io.tarn.scheduler.Ask.cpus;
import static io.tarn.scheduler.Ask.gpus;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Job.WaitCause;
import io.tarn.scheduler.model.Wait;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BackfillTest {
    private final ExamplePool pool = new ExamplePool();

    @Test
    void onlyAJobThatEndsInTimeUsesTheRoomThatIsKept() {
        pool.node("A", 16, 8);
        pool.run("running", gpus(2).minutes(60));
        pool.submit("large", gpus(8));
        pool.submit("open-ended", gpus(1));
        pool.submit("long", gpus(1).minutes(61));
        pool.submit("short", gpus(1).minutes(60));

        assertThat(pool.starts()).containsExactly("short");
        assertThat(pool.why("large"))
                .isEqualTo(new Wait(WaitCause.ACCELERATORS, "needs 8 GPUs; the most free on one node is 5"));
        assertThat(pool.why("long"))
                .isEqualTo(new Wait(
                        WaitCause.JOB_AHEAD,
                        "the free room is kept for job large, which is ahead; only a job whose time limit ends by"
                                + " 2027-01-04T07:00:00Z may use it"));

        pool.at(60);
        pool.end("running", "short");
        assertThat(pool.starts()).containsExactly("large");
    }

    @Test
    void aJobOfAnyLengthUsesWhatTheReservationLeavesOver() {
        pool.node("A", 16, 8);
        pool.run("running", gpus(4).minutes(60));
        pool.submit("large", gpus(6));
        pool.submit(3, "small", gpus(1));
        pool.submit("no-gpu", cpus(4));

        assertThat(pool.starts()).containsExactly("small1", "small2", "no-gpu");
        pool.end("running");
        assertThat(pool.starts()).containsExactly("large");
    }

    @Test
    void theNodeThatComesFreeFirstIsTheOneKept() {
        List.of("A", "B").forEach(name -> pool.node(name, 16, 8));
        pool.run("late", gpus(4).on("A").minutes(600));
        pool.run("soon", gpus(4).on("B").minutes(30));
        pool.submit("large", gpus(8));
        pool.submit(8, "small", gpus(1));

        assertThat(pool.starts()).hasSize(4).allMatch(id -> pool.nodesOf(id).equals(List.of("A")));
        assertThat(pool.scheduler.explain(pool.job("large"), pool.now).getReservedNodesList())
                .containsExactly("B");
    }

    @Test
    void theRoomIsGivenBackWhenTheJobThatItWasKeptForGoes() {
        pool.node("A", 4, 0);
        pool.run("running", cpus(2));
        pool.submit("large", cpus(4));
        pool.submit("small", cpus(1));
        assertThat(pool.starts()).isEmpty();

        pool.scheduler.dequeue(pool.job("large"));
        assertThat(pool.starts()).containsExactly("small");
    }

    @Test
    void aStreamOfSmallJobsWithNoTimeLimitDoesNotStarveALargeOne() {
        List.of("A", "B").forEach(name -> pool.node(name, 16, 8));
        pool.submit(16, "small", gpus(1).by("regular"));
        List<String> running = pool.starts();
        pool.submit("large", gpus(8).nodes(2).by("regular"));
        assertThat(pool.starts()).isEmpty();
        pool.submit(40, "later", gpus(1).by("newcomer"));
        assertThat(pool.starts()).isEmpty();

        for (String job : running.subList(0, 15)) {
            pool.end(job);
            assertThat(pool.starts()).isEmpty();
        }
        pool.end(running.get(15));
        assertThat(pool.starts()).containsExactly("large");
    }

    @Test
    void anotherNodeIsKeptInsteadWhenTheJobInTheWayNeverEnds() {
        List.of("A", "B").forEach(name -> pool.node(name, 2, 0));
        pool.run("for-ever", cpus(1).on("A"));
        pool.submit(2, "b", cpus(1).on("B"));
        pool.starts();
        pool.submit("large", cpus(2));
        pool.submit(9, "small", cpus(1));
        assertThat(pool.starts()).isEmpty();

        pool.at(3 * 60);
        pool.end("b1");
        assertThat(pool.starts()).containsExactly("small1");
        pool.end("b2");
        assertThat(pool.starts()).containsExactly("small2");

        pool.at(4 * 60);
        assertThat(pool.starts()).as("on the node that is no longer kept").containsExactly("small3");
        pool.end("small1");
        assertThat(pool.starts()).isEmpty();
        pool.end("small2");
        assertThat(pool.starts()).containsExactly("large");
    }

    @Test
    void noMoreNodesAreKeptThanTheJobNeedsHoweverLongItWaits() {
        for (String name : List.of("A", "B", "C")) {
            pool.node(name, 2, 0);
            pool.run("for-ever-" + name, cpus(1).on(name));
        }
        pool.submit("large", cpus(2));
        pool.cycle();

        pool.at(100 * 24 * 60);
        pool.submit(9, "small", cpus(1));
        assertThat(pool.starts()).hasSize(2);
    }

    @Test
    void aJobIsNotStarvedBehindOneThatWaitsForASingleNode() {
        List.of("A", "B").forEach(name -> pool.node(name, 16, 8));
        pool.run("service", gpus(1).on("A"));
        pool.run("short", gpus(1).on("B").minutes(30));
        pool.submit("pinned", gpus(8).on("A"));
        pool.submit("large", gpus(8));
        pool.submit(9, "small", gpus(1).minutes(60));
        assertThat(pool.starts()).isEmpty();

        pool.end("short");
        assertThat(pool.starts()).containsExactly("large");
    }

    @Test
    void nodesThatAreKeptForAnUnknownTimeAreLentForAQuarterOfTheWaitSoFar() {
        List.of("A", "B").forEach(name -> pool.node(name, 16, 8));
        pool.run("service", gpus(1).on("A"));
        pool.submit("gang", gpus(8).nodes(2));
        pool.submit("one-hour", gpus(1).minutes(60));
        pool.submit("two-hours", gpus(1).minutes(120));
        pool.submit("open-ended", gpus(1));
        assertThat(pool.starts()).isEmpty();

        pool.now = pool.scheduler.nextWake(pool.now).orElseThrow();
        assertThat(pool.now).isEqualTo(ExamplePool.minute(4 * 60));
        assertThat(pool.starts()).containsExactly("one-hour");
        pool.end("one-hour");
        pool.now = pool.scheduler.nextWake(pool.now).orElseThrow();
        assertThat(pool.starts()).containsExactly("two-hours");

        pool.at(9 * 60);
        pool.end("service");
        pool.submit("would-delay", gpus(1).minutes(61));
        assertThat(pool.starts()).isEmpty();
        pool.end("two-hours");
        assertThat(pool.starts()).containsExactly("gang");
    }

    @Test
    void manyBlockedJobsForOneModelDoNotHideTheFirstForAnother() {
        pool.node("A", 8, 4, "A100");
        pool.node("T", 8, 4, "T4");
        pool.run("on-a", gpus(4).model("A100"));
        pool.run("on-t", gpus(1).model("T4"));
        IntStream.range(1, 200)
                .forEach(minutes ->
                        pool.submit("a" + minutes, gpus(1).model("A100").minutes(minutes)));
        pool.submit("large-t", gpus(4).model("T4"));
        pool.submit(9, "small-t", gpus(1).model("T4"));

        assertThat(pool.starts()).isEmpty();
        pool.end("on-t");
        assertThat(pool.starts()).containsExactly("large-t");
    }

    @Test
    void aJobThatThePoolIsTooSmallForKeepsNothing() {
        pool.node("A", 4, 0);
        pool.submit("pair", cpus(4).nodes(2));
        pool.submit("small", cpus(4));

        assertThat(pool.starts()).containsExactly("small");
        assertThat(pool.why("pair"))
                .isEqualTo(new Wait(WaitCause.NODE_COUNT, "needs 2 nodes; 1 that it can use is available"));
    }

    @Test
    void eachModelHasItsOwnFirstBlockedJob() {
        pool.node("A", 8, 4, "A100");
        pool.node("T", 8, 4, "T4");
        pool.run("on-a", gpus(1).model("A100"));
        pool.run("on-t", gpus(1).model("T4"));
        pool.submit("large-a", gpus(4).model("A100"));
        pool.submit("large-t", gpus(4).model("T4"));
        pool.submit("small", gpus(1));

        assertThat(pool.starts()).isEmpty();
        pool.end("on-t");
        assertThat(pool.starts()).containsExactly("large-t");
    }
}
