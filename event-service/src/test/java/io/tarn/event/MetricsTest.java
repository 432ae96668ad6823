package io.tarn.event;

import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Channel;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.MetricsPiece;
import io.tarn.api.v1.MetricsServiceGrpc;
import io.tarn.api.v1.NodeReading;
import io.tarn.api.v1.Reading;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.ScrapeAllRequest;
import io.tarn.api.v1.ScrapeProjectRequest;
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
import java.util.Iterator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class MetricsTest {
    @TestHTTPResource
    URL url;

    @Inject
    LatestReadings latest;

    @Inject
    TestClock clock;

    private final String project = TestServers.uniqueName("lab");

    @AfterEach
    void resetTheClock() {
        clock.reset();
    }

    @Test
    void aSilentNodesSeriesEndAndAProjectIsGivenOnlyItsOwn() {
        var metrics = MetricsServiceGrpc.newBlockingStub(
                ServiceProbe.of(url).as(TestServers.shared().platformAdminToken()));
        ScrapeProjectRequest ours =
                ScrapeProjectRequest.newBuilder().setProject(project).build();
        clock.stopAt(clock.instant());
        report(project, "silent");
        report(project + "-other", "foreign");

        assertThat(text(metrics.scrapeProject(ours))).contains("\"silent\"").doesNotContain("\"foreign\"");
        assertThat(text(metrics.scrapeAll(ScrapeAllRequest.getDefaultInstance())))
                .contains("\"silent\"", "\"foreign\"");

        clock.skip(Duration.ofSeconds(61));
        report(project, "alive");

        assertThat(text(metrics.scrapeProject(ours))).contains("\"alive\"").doesNotContain("\"silent\"");
    }

    @Test
    void theServiceItselfAsksForAToken() {
        ServiceProbe probe = ServiceProbe.of(url);
        for (Channel stranger : new Channel[] {probe.anonymous(), probe.as("not-the-token")}) {
            assertThat(reasonOf(() -> text(MetricsServiceGrpc.newBlockingStub(stranger)
                            .scrapeAll(ScrapeAllRequest.getDefaultInstance()))))
                    .isEqualTo(Reason.UNAUTHENTICATED);
        }
    }

    private void report(String owner, String node) {
        latest.take(NodeMeasured.newBuilder()
                .setPoolId(owner)
                .setNodeId(owner + node)
                .setReading(NodeReading.newBuilder()
                        .setProject(owner)
                        .setPool("main")
                        .setNode(node)
                        .setReading(Reading.newBuilder().setTime(Times.toProto(clock.instant()))))
                .build());
    }

    private static String text(Iterator<MetricsPiece> pieces) {
        StringBuilder text = new StringBuilder();
        pieces.forEachRemaining(piece -> text.append(piece.getData().toStringUtf8()));
        return text.toString();
    }
}
