package io.tarn.scheduler;

import static io.tarn.scheduler.Ask.GIB;
import static io.tarn.scheduler.Ask.cpus;
import static io.tarn.scheduler.Ask.gpus;
import static io.tarn.scheduler.ExamplePool.changed;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Job.WaitCause;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Pool;
import io.tarn.scheduler.model.Allowance;
import io.tarn.scheduler.model.Device;
import io.tarn.scheduler.model.Offer;
import io.tarn.scheduler.model.Wait;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PlacingTest {
    private final ExamplePool pool = new ExamplePool();

    @Test
    void packFillsOneNodeBeforeTheNext() {
        assertThat(String.join("", sixSmallJobsOnFourAndTwoCpus(Pool.Placement.PACK)))
                .isIn("AAAABB", "BBAAAA");
    }

    @Test
    void spreadTakesTheMostIdleNodeAndThenTheOneWithFewerJobs() {
        assertThat(sixSmallJobsOnFourAndTwoCpus(Pool.Placement.SPREAD)).containsExactly("A", "A", "B", "A", "B", "A");
    }

    @Test
    void aJobWithAnImageWaitsForANodeWithAnEngine() {
        Offer plain = pool.node("A", 4, 0);
        pool.submit("contained", cpus(1).contained());
        pool.run("process", cpus(1));
        assertThat(pool.why("contained").reason()).contains("has a container engine");

        pool.scheduler.putNode(new Offer(
                plain.nodeId(),
                plain.name(),
                plain.state(),
                plain.cpuMillis(),
                plain.memoryBytes(),
                plain.devices(),
                plain.disabled(),
                false,
                plain.sharedPaths(),
                true));
        assertThat(pool.starts()).containsExactly("contained");
    }

    @Test
    void higherPriorityGoesFirst() {
        pool.node("A", 4, 0);
        pool.submit("early", cpus(2));
        pool.submit("urgent", cpus(3).priority(9));

        assertThat(pool.starts()).containsExactly("urgent");
        assertThat(pool.why("early"))
                .isEqualTo(new Wait(WaitCause.CPU, "needs 2 CPUs; the most free on one node is 1"));
    }

    @Test
    void anExclusiveJobWaitsForAnEmptyNodeAndThenKeepsOthersOff() {
        pool.node("A", 4, 0);
        pool.run("shared", cpus(1));
        pool.submit("alone", cpus(1).exclusive());
        assertThat(pool.starts()).isEmpty();

        pool.end("shared");
        pool.submit("later", cpus(1));
        assertThat(pool.starts()).containsExactly("alone");
        assertThat(pool.why("later").cause()).isEqualTo(WaitCause.EXCLUSIVE);
    }

    @Test
    void anAcceleratorThatIsOutOfServiceGetsNoJobUntilItReturns() {
        Offer node = pool.node("A", 4, 3);
        pool.scheduler.putNode(changed(node, Node.State.AVAILABLE, node.devices(), Set.of(1)));
        pool.run("pair", gpus(2));
        pool.submit("share", gpus(0.5));

        assertThat(pool.starts()).isEmpty();
        assertThat(pool.devicesOf("pair")).containsExactly("GPU-A0", "GPU-A2");
        assertThat(pool.why("share"))
                .isEqualTo(new Wait(
                        WaitCause.ACCELERATORS,
                        "needs 0.5 GPUs; the most free on one node is 0, with 1 GPU out of service"));

        pool.scheduler.putNode(node);
        assertThat(pool.starts()).containsExactly("share");
        assertThat(pool.devicesOf("share")).containsExactly("GPU-A1");
    }

    @Test
    void aJobKeepsItsDeviceWhenTheIndexesChange() {
        Offer node = pool.node("A", 4, 2);
        pool.run("first", gpus(1));
        List<Device> swapped = List.of(new Device(0, "GPU-A1", "A100"), new Device(1, "GPU-A0", "A100"));
        pool.scheduler.putNode(changed(node, Node.State.AVAILABLE, swapped, Set.of()));
        pool.run("second", gpus(1));

        assertThat(pool.devicesOf("first")).containsExactly("GPU-A0");
        assertThat(pool.devicesOf("second")).containsExactly("GPU-A1");
    }

    @Test
    void sharesOfAnAcceleratorNeverSpanTwo() {
        pool.node("A", 8, 2);
        pool.submit(3, "share", gpus(0.6));

        assertThat(pool.starts()).containsExactly("share1", "share2");
        assertThat(pool.devicesOf("share1")).hasSize(1).doesNotContainAnyElementsOf(pool.devicesOf("share2"));
        assertThat(pool.why("share3").reason()).isEqualTo("needs 0.6 GPUs; the most free on one node is 0.4");
    }

    @Test
    void aJobGoesOnlyToAnAvailableNodeThatItAskedFor() {
        pool.node("A", 4, 0);
        Offer asked = pool.node("B", 4, 0);
        pool.scheduler.putNode(changed(asked, Node.State.ABNORMAL, List.of(), Set.of()));
        pool.submit("job", cpus(1).on("B"));
        assertThat(pool.starts()).isEmpty();
        assertThat(pool.why("job").cause()).isEqualTo(WaitCause.NO_NODE);

        pool.scheduler.putNode(asked);
        assertThat(pool.starts()).containsExactly("job");
        assertThat(pool.nodesOf("job")).containsExactly("B");
    }

    @Test
    void twoGangsThatEachNeedTheWholePoolRunOneAfterTheOther() {
        List.of("A", "B", "C").forEach(name -> pool.node(name, 8, 8));
        pool.run("straggler", gpus(1));
        pool.submit(2, "gang", gpus(8).nodes(3));

        assertThat(pool.starts()).isEmpty();
        assertThat(pool.scheduler.placements()).hasSize(1);
        assertThat(pool.why("gang1")).isEqualTo(new Wait(WaitCause.NODE_COUNT, "needs 3 nodes; 2 have room for it"));

        pool.end("straggler");
        assertThat(pool.starts()).containsExactly("gang1");
        assertThat(pool.nodesOf("gang1")).containsExactly("A", "B", "C");
        pool.end("gang1");
        assertThat(pool.starts()).containsExactly("gang2");
    }

    @Test
    void aBlockedJobForOneModelDoesNotHoldUpJobsForAnother() {
        pool.node("A", 8, 8, "NVIDIA A100-SXM4-80GB");
        pool.node("T", 8, 4, "Tesla T4");
        pool.run("running", gpus(2).model("a100"));
        pool.submit("blocked", gpus(8).model("a100").priority(5));
        pool.submit(4, "t", gpus(1).model("T4"));

        assertThat(pool.starts()).containsExactly("t1", "t2", "t3", "t4");
        assertThat(pool.why("blocked").reason())
                .isEqualTo("needs 8 GPUs of model a100; the most free on one node is 6");
    }

    @Test
    void placingGoesOnInOrderWhereTheAllowanceRanOut() {
        pool.node("A", 4, 0);
        pool.submit(5, "job", cpus(1));

        assertThat(startsWithin(new Allowance(1, GIB))).containsExactly("job1");
        assertThat(startsWithin(new Allowance(9, 150))).containsExactly("job2", "job3");
        assertThat(pool.scheduler.needsCycle()).isTrue();
        assertThat(pool.starts()).containsExactly("job4");
        assertThat(pool.scheduler.needsCycle()).isFalse();
    }

    private List<String> startsWithin(Allowance allowance) {
        return pool.scheduler.cycle(pool.now, allowance).starts().stream()
                .map(placed -> placed.job().id())
                .toList();
    }

    private List<String> sixSmallJobsOnFourAndTwoCpus(Pool.Placement policy) {
        pool.scheduler.setPlacement(policy);
        pool.node("B", 2, 0);
        pool.node("A", 4, 0);
        pool.submit(6, "job", cpus(1));
        return pool.starts().stream().flatMap(id -> pool.nodesOf(id).stream()).toList();
    }
}
