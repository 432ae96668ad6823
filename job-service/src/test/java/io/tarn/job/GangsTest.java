package io.tarn.job;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.agent.v1.RunSpec;
import io.tarn.api.v1.Accelerator;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobResources;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Reason;
import io.tarn.events.v1.RunAssigned;
import io.tarn.events.v1.RunEnded;
import io.tarn.kit.store.Database;
import io.tarn.kit.testing.RealServers;
import jakarta.inject.Inject;
import java.net.URL;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Jobs on several nodes. */
@QuarkusTest
@QuarkusTestResource(RealServers.class)
class GangsTest {
    @TestHTTPResource
    URL url;

    @Inject
    Database database;

    private FakePool pool;

    @BeforeEach
    void makeAPoolOfTwoNodes() {
        pool = new FakePool(url);
        pool.addNode(pool.nodeEvent("b", Node.State.AVAILABLE, 2)
                .setAddress("10.0.0.2")
                .addAccelerators(Accelerator.newBuilder().setUuid("GPU-0").setModel("NVIDIA A100"))
                .addAccelerators(
                        Accelerator.newBuilder().setIndex(1).setUuid("GPU-1").setModel("NVIDIA A100")));
    }

    @Test
    void everyRankGetsItsRunAndTheJobSucceedsWithTheLast() {
        Job gang = pool.submit(pool.job()
                .setNodeCount(2)
                .setResources(JobResources.newBuilder().setGpu("2")));

        List<RunSpec> specs =
                pool.assigned(gang, 2).stream().map(RunAssigned::getSpec).toList();
        assertThat(specs)
                .map(RunSpec::getRunId, RunSpec::getRank, spec -> spec.getEnvironmentOrThrow("NODE_RANK"))
                .containsExactly(tuple(gang.getId() + "-1", 0, "0"), tuple(gang.getId() + "-1-1", 1, "1"));
        assertThat(specs.get(0).getEnvironmentOrThrow("MASTER_PORT"))
                .isEqualTo(specs.get(1).getEnvironmentOrThrow("MASTER_PORT"));
        assertThat(specs.get(1).getAcceleratorUuidsList()).containsExactly("GPU-0", "GPU-1");
        assertThat(specs.get(1).getEnvironmentOrThrow("TARN_NODE_ADDRESSES")).isEqualTo("a,10.0.0.2");
        assertThat(pool.get(gang).getNodesList()).containsExactly("a", "b");
        assertThat(pool.get(gang).getRanks(1).getAcceleratorsList())
                .map(Accelerator::getUuid)
                .containsExactly("GPU-0", "GPU-1");

        pool.endRank(gang, 1, 1, RunEnded.Cause.EXITED, 0);
        pool.endRank(gang, 1, 1, RunEnded.Cause.LOST, 0);
        pool.settle();
        assertThat(pool.get(gang)).isEqualTo(gang);
        pool.exit(gang, 1, 0);
        assertThat(pool.await(gang, Job.State.SUCCEEDED).hasExitCode()).isTrue();
    }

    @Test
    void twoGangsThatEachNeedTheWholePoolRunOneAfterTheOther() {
        Job small = pool.submit("1");
        Job first = pool.submit(pool.large().setNodeCount(2));
        Job second = pool.submit(pool.large().setNodeCount(2));
        assertThat(first.getNodesList()).isEmpty();
        assertThat(first.getWaitReason()).isEqualTo("needs 2 nodes; 1 has room for it");

        pool.exit(small, 1, 0);
        pool.await(first, Job.State.STARTING);
        assertThat(pool.get(second).getQueuePosition()).isEqualTo(1);
        pool.endRank(first, 1, 0, RunEnded.Cause.EXITED, 0);
        pool.endRank(first, 1, 1, RunEnded.Cause.EXITED, 0);
        assertThat(pool.await(second, Job.State.STARTING).getNodesList()).hasSize(2);
    }

    @Test
    void aRankThatFailsStopsTheOthersAndNothingIsFreeUntilTheyHaveEnded() {
        Job gang = pool.submit(pool.large().setNodeCount(2));
        Job next = pool.submit("2");
        pool.endRank(gang, 1, 1, RunEnded.Cause.EXITED, 7);

        assertThat(pool.await(gang, Job.State.STOPPING).hasExitCode()).isFalse();
        eventually(() -> assertThat(pool.stopped()).containsExactly(gang.getId() + "-1"));
        pool.restart(database);
        assertThat(pool.get(next).getState()).isEqualTo(Job.State.QUEUED);

        pool.endRank(gang, 1, 0, RunEnded.Cause.CANCELLED, 143);
        Job failed = pool.await(gang, Job.State.FAILED);
        assertThat(tuple(failed.getExitCode(), failed.getMessage())).isEqualTo(tuple(7, "Rank 1 on b failed."));
        assertThat(pool.get(next).getState()).isEqualTo(Job.State.STARTING);
    }

    @Test
    void aGangThatLosesANodeIsRequeuedWholeEvenIfItsPeerCrashedFirst() {
        Job gang = pool.submit(pool.large().setNodeCount(2));
        pool.exit(gang, 1, 1);
        pool.endRank(gang, 1, 1, RunEnded.Cause.LOST, 0);

        assertThat(pool.assigned(gang, 4))
                .map(run -> run.getSpec().getRunId())
                .endsWith(gang.getId() + "-2", gang.getId() + "-2-1");
        Job again = pool.get(gang);
        assertThat(tuple(again.getState(), again.getRuns(), again.getRequeues()))
                .isEqualTo(tuple(Job.State.STARTING, 2, 1));
    }

    @Test
    void cancellingAGangStopsEveryRank() {
        Job gang = pool.submit(pool.large().setNodeCount(2));
        assertThat(pool.cancel(gang).getState()).isEqualTo(Job.State.STOPPING);
        eventually(() -> assertThat(pool.stopped()).containsExactly(gang.getId() + "-1", gang.getId() + "-1-1"));

        pool.endRank(gang, 1, 0, RunEnded.Cause.CANCELLED, 143);
        pool.endRank(gang, 1, 1, RunEnded.Cause.LOST, 0);
        assertThat(pool.await(gang, Job.State.CANCELLED).getExitCode()).isEqualTo(143);
    }

    @Test
    void whatThePoolCanNeverRunIsRefused() {
        JobResources.Builder a100 = JobResources.newBuilder().setGpu("0.5").addGpuModels("a100");
        assertThat(pool.submit(pool.job().setResources(a100)).getNodesList()).containsExactly("b");

        assertThatThrownBy(() -> pool.submit(pool.job().setResources(a100).setNodeCount(2)))
                .hasMessageContaining("It needs 2 nodes, and only 1 node");
        assertThat(reasonOf(() -> pool.submit(pool.job().setResources(a100.setGpuModels(0, "h100")))))
                .isEqualTo(Reason.JOB_NEVER_FITS);
    }
}
