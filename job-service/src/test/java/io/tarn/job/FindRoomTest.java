package io.tarn.job;

import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.util.Durations;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.FindRoomRequest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobExplanation;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.ResourceServiceGrpc;
import io.tarn.api.v1.Room;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.TestServers;
import java.net.URL;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class FindRoomTest {
    @TestHTTPResource
    URL url;

    private FakePool pool;

    @BeforeEach
    void makeAPool() {
        pool = new FakePool(url);
    }

    @Test
    void aViewerLearnsWhereAJobWouldFitAndNothingIsSubmitted() {
        pool.addNode("b");
        pool.submit(pool.job().addAskedNodes("a"));

        Room room = find(asked().setCpu("2"));
        assertThat(room.getFits()).isTrue();
        assertThat(room.getNodeGroupsList())
                .extracting(JobExplanation.NodeGroup::getCause, group -> List.copyOf(group.getNodesList()))
                .containsExactly(
                        tuple(Job.WaitCause.WAIT_CAUSE_UNSPECIFIED, List.of("b")),
                        tuple(Job.WaitCause.CPU, List.of("a")));
        assertThat(find(asked().setCpu("2").setNodeCount(2)).getWaitReason())
                .isEqualTo("needs 2 nodes; 1 has room for it");
        assertThat(pool.jobs.listJobs(pool.listing().build()).getJobsCount()).isEqualTo(1);
    }

    @Test
    void roomThatIsKeptForAnotherFitsOnlyAJobThatEndsInTime() {
        pool.submit(pool.job().setTimeLimit(Durations.fromHours(2)));
        pool.submit(pool.large());

        assertThat(find(asked()).getWaitCause()).isEqualTo(Job.WaitCause.JOB_AHEAD);
        assertThat(find(asked().setTimeLimit(Durations.fromHours(1))).getFits()).isTrue();
    }

    @Test
    void aJobThatCouldNeverFitIsAnAnswerAndAMistakeIsARefusal() {
        Room room = find(asked().setGpu("3"));

        assertThat(room.getFits()).isFalse();
        assertThat(room.getWaitCause()).isEqualTo(Job.WaitCause.NEVER_FITS);
        assertThat(reasonOf(() -> find(asked().setQueue("nowhere")))).isEqualTo(Reason.UNKNOWN_QUEUE);
        assertThat(reasonOf(() -> find(asked().setGpu("1.5")))).isEqualTo(Reason.INVALID_ARGUMENT);
    }

    private FindRoomRequest.Builder asked() {
        return FindRoomRequest.newBuilder().setProject(pool.project).setPool("train");
    }

    private Room find(FindRoomRequest.Builder request) {
        String viewer = TestServers.shared().token(pool.project + "-viewer", pool.project, "viewer");
        return ResourceServiceGrpc.newBlockingStub(pool.as(viewer)).findRoom(request.build());
    }
}
