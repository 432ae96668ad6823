package io.tarn.scheduler;

import static io.tarn.scheduler.Ask.cpus;
import static io.tarn.scheduler.Ask.gpus;
import static io.tarn.scheduler.ExamplePool.minute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import io.tarn.api.v1.Job.WaitCause;
import io.tarn.api.v1.JobExplanation;
import io.tarn.scheduler.model.Wait;
import io.tarn.scheduler.reasons.Surveys;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Positions, estimates and explanations. */
class AnswersTest {
    private static final Wait DEPENDS = new Wait(WaitCause.DEPENDENCY, "waits for another");

    private final ExamplePool pool = new ExamplePool();

    @Test
    void aPositionIsTheSameWhetherOrNotTheFrontHasBeenPutInOrder() {
        pool.submit(990, "job", cpus(1));
        for (int held = 1; held <= 100; held++) {
            pool.scheduler.park(pool.submit("held" + held, cpus(1)), DEPENDS, Set.of());
            assertPositionsAreTheLineups("held" + held, "held1", "job990");
        }
        for (int more = 1; more <= 20; more++) {
            pool.submit("more" + more, cpus(1));
            assertPositionsAreTheLineups("more" + more, "more1", "held100");
        }
    }

    private void assertPositionsAreTheLineups(String... ids) {
        List<String> lineup = pool.lineup();
        for (String id : ids) {
            pool.now = pool.now.plusMillis(1);
            int position = lineup.indexOf(id) + 1;
            assertThat(pool.scheduler.position(pool.job(id), pool.now))
                    .as(id)
                    .isEqualTo(position <= Scheduler.FRONT ? OptionalInt.of(position) : OptionalInt.empty());
        }
    }

    @Test
    void inALargePoolAReasonsNumbersAreASecondOldAtMostAndFollowTheNodesAtOnce() {
        for (int node = 1; node <= Surveys.MANY_NODES; node++) {
            pool.node("node" + node, 4, 0);
            pool.run("running" + node, cpus(3));
        }
        pool.submit("large", cpus(8));
        pool.cycle();
        assertThat(pool.why("large").reason()).endsWith("is 1");

        pool.end("running1");
        pool.cycle();
        assertThat(pool.why("large").reason()).endsWith("is 1");
        pool.now = pool.now.plus(Surveys.KEPT);
        assertThat(pool.why("large").reason()).endsWith("is 4");

        pool.node("wider", 6, 0);
        pool.cycle();
        assertThat(pool.why("large").reason()).endsWith("is 6");
    }

    @Test
    void estimatesFollowTheTimeLimitsUntilOneIsMissing() {
        pool.node("A", 4, 0);
        pool.run("running", cpus(4).minutes(60));
        pool.submit("second", cpus(4).minutes(30));
        pool.submit("open-ended", cpus(4));
        pool.submit("last", cpus(4).minutes(10));
        pool.cycle();

        assertThat(pool.estimates()).containsOnly(entry("second", minute(60)), entry("open-ended", minute(90)));
    }

    @Test
    void anEstimateCountsOnBackfill() {
        pool.node("A", 4, 0);
        pool.run("long", cpus(2).minutes(100));
        pool.run("short", cpus(2).minutes(10));
        pool.submit("large", cpus(4).minutes(60));
        pool.submit("too-long", cpus(2).minutes(91));
        pool.submit("filler", cpus(2).minutes(90));
        pool.cycle();

        assertThat(pool.estimates())
                .containsOnly(entry("filler", minute(10)), entry("large", minute(100)), entry("too-long", minute(160)));
    }

    @Test
    void aJobThatWaitsForAnArrayIsExpectedAfterItsLastTaskAndAHeldOneNever() {
        pool.node("A", 4, 0);
        pool.submit(3, "task", cpus(1).minutes(20).taskOf("array", 1));
        pool.scheduler.park(pool.submit("after", cpus(1).priority(9)), DEPENDS, Set.of("array"));
        pool.scheduler.park(pool.submit("held", cpus(1)), new Wait(WaitCause.HELD, "held"), Set.of());

        assertThat(pool.starts()).containsExactly("task1");
        assertThat(pool.why("after")).isEqualTo(DEPENDS);
        assertThat(pool.lineup()).containsExactly("task2", "task3", "after", "held");
        assertThat(pool.estimates())
                .containsOnly(entry("task2", minute(20)), entry("task3", minute(40)), entry("after", minute(60)));
    }

    @Test
    void aJobPastItsTimeLimitIsExpectedToEndNow() {
        pool.node("A", 4, 0);
        pool.run("overdue", cpus(4).minutes(10));
        pool.submit("next", cpus(4));
        pool.at(11);

        assertThat(pool.estimates()).containsOnly(entry("next", minute(11)));
    }

    @Test
    void theFirstThousandHaveExactPositionsAndEstimates() {
        pool.node("A", 1, 0);
        pool.submit(1_201, "job", cpus(1).minutes(1));
        pool.cycle();

        assertThat(pool.scheduler.position(pool.job("job1001"), pool.now)).hasValue(1_000);
        assertThat(pool.scheduler.position(pool.job("job1002"), pool.now)).isEmpty();
        assertThat(pool.scheduler.roughPosition(pool.job("job1201"))).isEqualTo(1_200);
        assertThat(pool.lineup()).hasSize(1_200).endsWith("job1201");
        assertThat(pool.estimates()).hasSize(1_000).containsEntry("job1001", minute(1_000));
    }

    @Test
    void anExplanationSortsTheNodesByWhatKeepsTheJobOff() {
        pool.node("A", 8, 8, "A100");
        pool.node("B", 8, 8, "A100");
        pool.node("T", 8, 8, "T4");
        pool.run("gpus", gpus(6).on("A"));
        pool.run("cpus", cpus(7).on("B"));
        pool.submit("ahead", gpus(8).on("A"));
        pool.submit("job", new Ask(2, 4).model("a100"));
        pool.cycle();

        JobExplanation explanation = pool.scheduler.explain(pool.job("job"), pool.now);
        assertThat(explanation.getJobsAheadList()).containsExactly("ahead");
        assertThat(explanation.getNodeGroupsList())
                .extracting(JobExplanation.NodeGroup::getCause, group -> List.copyOf(group.getNodesList()))
                .containsExactly(
                        tuple(WaitCause.CPU, List.of("B")),
                        tuple(WaitCause.ACCELERATORS, List.of("A")),
                        tuple(WaitCause.ACCELERATOR_MODEL, List.of("T")));
        assertThat(pool.why("job").reason()).isEqualTo("needs 2 CPUs; the most free on one node is 1");
    }
}
