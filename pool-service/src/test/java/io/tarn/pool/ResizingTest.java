package io.tarn.pool;

import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.ResizePoolRequest;
import io.tarn.internal.v1.BusyNode;
import io.tarn.internal.v1.BusyNodes;
import io.tarn.internal.v1.ResizePoolCommand;
import io.tarn.kit.testing.RealServers;
import java.net.URL;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class ResizingTest {
    @TestHTTPResource
    URL url;

    private Rental rental;
    private final BusyNodes.Builder busy = BusyNodes.newBuilder();

    @BeforeEach
    void rentThreeSeats() {
        rental = new Rental(url);
        rental.create(3, Billing.newBuilder());
    }

    @Test
    void aResizeThatExpectsAnotherCountChangesNothing() {
        assertThat(reasonOf(() -> resize(to(2).putExpectedCounts(rental.flavor, 1))))
                .isEqualTo(Reason.POOL_CHANGED);
        assertThat(reasonOf(() -> resize(to(2).putExpectedCounts(rental.flavor, 0))))
                .isEqualTo(Reason.POOL_CHANGED);
        assertThat(rental.pool().getResources(0).getCount()).isEqualTo(3);

        Pool resized = resize(to(2).putExpectedCounts(rental.flavor, 3).putExpectedCounts("absent", 0));

        assertThat(resized.getResources(0).getCount()).isEqualTo(2);
        assertThat(resized.hasLeaving()).isFalse();
    }

    @Test
    void aValidatedShrinkNamesTheNodesAndJobsHitAndChangesNothing() {
        List<String> nodes =
                rental.fill(Instant.now()).stream().map(seat -> "node-" + seat).toList();
        busy.addNodes(BusyNode.newBuilder().setName(nodes.get(0)).addJobIds("1").addJobIds("2"));
        busy.addNodes(BusyNode.newBuilder().setName(nodes.get(1)).addJobIds("3"));
        Pool before = rental.pool();

        Pool validated = resize(to(1).setValidateOnly(true).setDrain(true));

        assertThat(validated.getLeaving().getNodesList()).containsExactly(nodes.get(2), nodes.get(1));
        assertThat(validated.getLeaving().getJobsList()).containsExactly("3");
        assertThat(reasonOf(() -> resize(to(1).setValidateOnly(true)))).isEqualTo(Reason.NODE_HAS_JOBS);
        assertThat(validated.toBuilder().clearLeaving().build()).isEqualTo(before);
        assertThat(rental.pool()).isEqualTo(before);
    }

    private ResizePoolRequest.Builder to(int count) {
        return rental.resizing(count, Billing.Mode.PAY_PER_USE).toBuilder();
    }

    private Pool resize(ResizePoolRequest.Builder request) {
        return rental.closing.resizePool(
                ResizePoolCommand.newBuilder().setRequest(request).setBusy(busy).build());
    }
}
