package io.tarn.event.consumption;

import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.ConsumptionServiceGrpc;
import io.tarn.api.v1.ConsumptionServiceGrpc.ConsumptionServiceBlockingStub;
import io.tarn.api.v1.JobConsumption;
import io.tarn.api.v1.ListProjectConsumptionRequest;
import io.tarn.api.v1.ListProjectConsumptionResponse;
import io.tarn.api.v1.NodeReading;
import io.tarn.api.v1.ProjectConsumption;
import io.tarn.api.v1.RankJobConsumptionRequest;
import io.tarn.api.v1.RankJobConsumptionResponse;
import io.tarn.api.v1.Reason;
import io.tarn.event.usage.LatestReadings;
import io.tarn.events.v1.NodeMeasured;
import io.tarn.kit.rules.Times;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.ServiceProbe;
import io.tarn.kit.testing.TestClock;
import io.tarn.kit.testing.TestServers;
import jakarta.inject.Inject;
import java.net.URL;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class ConsumptionServiceTest {
    @TestHTTPResource
    URL url;

    @Inject
    LatestReadings latest;

    @Inject
    TestClock clock;

    private final String project = TestServers.uniqueName("lab");
    private final String other = project + "-other";

    @BeforeEach
    void stopTheClock() {
        clock.stopAt(clock.instant());
    }

    @AfterEach
    void forgetTheReadings() {
        clock.skip(Duration.ofSeconds(61));
        latest.all();
        clock.reset();
    }

    @Test
    void aCallerSeesOnlyTheirOwnProjectsAndAPlatformAdminAll() {
        TestServers servers = TestServers.shared();
        var viewer = as(servers.token(project + "-ann", project, "viewer"));
        report(project, "a", "1", 1_000);
        report(other, "b", "2", 1_000);

        assertThat(projects(viewer)).map(ProjectConsumption::getProject).containsExactly(project);
        assertThat(projects(as(servers.tokenWithRealmRole(project + "-books", "billing-reader"))))
                .isEmpty();
        assertThat(projects(as(servers.platformAdminToken())))
                .map(ProjectConsumption::getProject)
                .containsSubsequence(project, other)
                .doesNotHaveDuplicates();
        assertThat(viewer.rankJobConsumption(ranking(project).build()).getJobsList())
                .map(JobConsumption::getJob)
                .containsExactly("1");
        assertThat(reasonOf(() -> viewer.rankJobConsumption(ranking(other).build())))
                .isEqualTo(Reason.NOT_FOUND);
    }

    @Test
    void fiveThousandNodesAreSummedAndRankedUntilTheyFallSilent() {
        var admin = as(TestServers.shared().platformAdminToken());
        IntStream.range(0, 5_000).forEach(node -> report(project, "n" + node, "job-" + node / 2, node + 1));

        assertThat(projects(admin))
                .filteredOn(each -> each.getProject().equals(project))
                .map(
                        ProjectConsumption::getNodes,
                        ProjectConsumption::getJobs,
                        each -> each.getConsumption().getCpuHeldMillis())
                .containsExactly(tuple(5_000, 2_500, 12_502_500L));
        RankJobConsumptionResponse ranked =
                admin.rankJobConsumption(ranking(project).build());
        assertThat(ranked.getTotalJobs()).isEqualTo(2_500);
        assertThat(ranked.getJobsList())
                .map(JobConsumption::getPool, JobConsumption::getJob, JobConsumption::getUser, JobConsumption::getNodes)
                .hasSize(100)
                .startsWith(tuple("train", "job-2499", "ada", 2));

        clock.skip(Duration.ofSeconds(61));

        assertThat(admin.rankJobConsumption(ranking(project).build()))
                .isEqualTo(RankJobConsumptionResponse.getDefaultInstance());
    }

    private ConsumptionServiceBlockingStub as(String token) {
        return ConsumptionServiceGrpc.newBlockingStub(ServiceProbe.of(url).as(token));
    }

    private static RankJobConsumptionRequest.Builder ranking(String owner) {
        return RankJobConsumptionRequest.newBuilder().setProject(owner);
    }

    private static List<ProjectConsumption> projects(ConsumptionServiceBlockingStub caller) {
        List<ProjectConsumption> all = new ArrayList<>();
        var request = ListProjectConsumptionRequest.newBuilder().setPageSize(1);
        do {
            ListProjectConsumptionResponse page = caller.listProjectConsumption(request.build());
            all.addAll(page.getProjectsList());
            request.setPageToken(page.getNextPageToken());
        } while (!request.getPageToken().isEmpty());
        return all;
    }

    private void report(String owner, String name, String job, int cpuMillis) {
        NodeReading.Builder node =
                NodeReading.newBuilder().setProject(owner).setPool("train").setNode(name);
        node.addHeldBuilder().setCpuMillis(cpuMillis);
        node.getReadingBuilder()
                .setTime(Times.toProto(clock.instant()))
                .addRunsBuilder()
                .setJob(job)
                .setUser("ada");
        latest.take(NodeMeasured.newBuilder().setPoolId(owner).setReading(node).build());
    }
}
