package io.tarn.scheduler;

import static io.tarn.scheduler.Ask.gpus;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Job.WaitCause;
import io.tarn.scheduler.model.Eviction;
import io.tarn.scheduler.model.Plan;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PreemptionTest {
    private final ExamplePool pool = new ExamplePool();

    @BeforeEach
    void threeNodesAndAPreemptibleQueue() {
        List.of("A", "B", "C").forEach(name -> pool.node(name, 16, 8));
        pool.scheduler.setQueues(List.of(ExamplePool.preemptible("spot")));
    }

    @Test
    void anUrgentTwoNodeJobUsesOneFreeNodeAndPreemptsOnOneOther() {
        pool.run("a1", spot(4).on("A"));
        pool.run("a2", spot(4).on("A"));
        pool.run("b", spot(8).on("B"));
        pool.submit("urgent", gpus(8).nodes(2).priority(9));
        pool.submit("next", spot(1));

        Plan plan = pool.cycle();
        assertThat(plan.evictions()).containsExactly(new Eviction("b", "preempted by job urgent"));
        assertThat(plan.starts()).isEmpty();
        assertThat(pool.why("urgent").cause()).isEqualTo(WaitCause.PREEMPTING);
        assertThat(pool.cycle()).as("while the victim stops").isEqualTo(new Plan(List.of(), List.of()));

        pool.end("b");
        pool.scheduler.enqueue(pool.job("b"));
        assertThat(pool.starts()).containsExactly("urgent");
        assertThat(pool.nodesOf("urgent")).containsExactly("B", "C");
    }

    @Test
    void oneLargeVictimIsTakenRatherThanSeveralSmallOnes() {
        pool.submit(4, "small", spot(1).on("A"));
        pool.submit("large", spot(4).on("A"));
        pool.starts();
        pool.submit("urgent", gpus(3).on("A").priority(9));

        assertThat(pool.evictions()).containsExactly("large");
    }

    @Test
    void oneGangIsTakenRatherThanAJobOnEachNode() {
        pool.run("alone", spot(8).on("A"));
        pool.run("gang", spot(8).nodes(2));
        pool.submit("urgent", gpus(8).nodes(2).priority(9));

        assertThat(pool.evictions()).containsExactly("gang");
    }

    @Test
    void amongEqualsTheLowestPriorityAndThenTheYoungestGoes() {
        pool.run("old", spot(8));
        pool.at(10);
        pool.run("young", spot(8));
        pool.at(20);
        pool.run("dear", spot(8).priority(1));

        pool.submit("urgent1", gpus(8).priority(9));
        assertThat(pool.evictions()).containsExactly("young");
        pool.submit("urgent2", gpus(8).priority(9));
        assertThat(pool.evictions()).containsExactly("old");
    }

    @Test
    void nothingIsStoppedUnlessTheWholeJobWillFit() {
        pool.run("a", spot(8));
        pool.run("b", spot(8));
        pool.run("not-preemptible", gpus(1));
        pool.submit("urgent", gpus(8).nodes(3).priority(9));

        assertThat(pool.evictions()).isEmpty();
    }

    @Test
    void anEqualPriorityPreemptsNothing() {
        pool.run("gang", spot(8).nodes(3).priority(5));
        pool.submit("peer", gpus(1).priority(5));

        assertThat(pool.evictions()).isEmpty();
    }

    @Test
    void smallUrgentJobsShareOneVictim() {
        pool.submit(3, "spot", spot(8));
        pool.starts();
        pool.submit(8, "urgent", gpus(1).priority(9));

        List<String> victims = pool.evictions();
        assertThat(victims).hasSize(1);
        pool.end(victims.get(0));
        assertThat(pool.starts()).hasSize(8);
    }

    @Test
    void aLargeUrgentArrayPreemptsInWaves() {
        pool.submit(240, "spot", new Ask(0.1, 0.1).gib(0).queue("spot"));
        assertThat(pool.starts()).hasSize(240);
        pool.submit(200, "urgent", new Ask(0.1, 0.1).gib(0).priority(9));

        List<String> first = pool.evictions();
        assertThat(first).hasSize(128);
        first.forEach(pool::end);
        Plan next = pool.cycle();
        assertThat(next.starts()).hasSize(128);
        assertThat(next.evictions()).hasSize(72);
    }

    @Test
    void roomThatIsComingFreeIsUsedBeforeAnyVictim() {
        pool.submit(3, "spot", spot(8));
        pool.starts();
        pool.scheduler.stopping("spot2");
        pool.submit("urgent", gpus(8).priority(9));

        assertThat(pool.evictions()).isEmpty();
    }

    private static Ask spot(int gpus) {
        return gpus(gpus).queue("spot");
    }
}
