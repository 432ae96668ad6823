package io.tarn.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.grpc.Status;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.ListPoolsRequest;
import io.tarn.api.v1.Permission;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.gateway.pipeline.RateLimit;
import io.tarn.kit.access.Caller;
import io.tarn.kit.access.Tokens;
import io.tarn.kit.testing.TestClock;
import io.tarn.kit.testing.TestServers;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class RateLimitTest extends GatewayFixture {
    private static final String IDENTITY = "/v1/identity";

    @Inject
    TestClock clock;

    @Inject
    Tokens tokens;

    @Inject
    RateLimit limit;

    @AfterEach
    void letTimePass() {
        clock.reset();
    }

    @Test
    void aCallerHasFiveThousandCallsASecondOverBothTransports() {
        Client busy = holderOf("member");
        Client other = operator();
        Caller caller = holder(busy.token());
        clock.stopAt(clock.instant().plusSeconds(1));
        count(caller, 4_999);
        assertThat(busy.get(IDENTITY).response().statusCode()).isEqualTo(200);

        Client.Reply refused = busy.call("POST", poolPath + "/jobs", "{'command': ['true']}");
        assertThat(refused.assertProblem(429, Reason.RATE_LIMITED).getString("detail"))
                .contains("5000 requests a second");
        assertThat(refused.header("Retry-After")).isEqualTo("1");
        assertThat(assertRefused(
                                () -> PoolServiceGrpc.newBlockingStub(busy.grpc())
                                        .listPools(ListPoolsRequest.newBuilder()
                                                .setProject(PROJECT)
                                                .build()),
                                Status.Code.RESOURCE_EXHAUSTED,
                                Reason.RATE_LIMITED)
                        .values())
                .containsEntry("limit", "5000");
        assertThat(other.get(IDENTITY).response().statusCode()).isEqualTo(200);

        clock.skip(Duration.ofSeconds(1));
        assertThat(busy.get(IDENTITY).response().statusCode()).isEqualTo(200);
    }

    @Test
    void agentsAndTheGatewayAreNotCounted() {
        Caller gateway = holder(TestServers.shared().gatewayToken());
        clock.stopAt(clock.instant());

        assertThatCode(() -> count(gateway, 6_000)).doesNotThrowAnyException();
        assertThatCode(() -> count(Caller.ANONYMOUS, 6_000)).doesNotThrowAnyException();
    }

    private Caller holder(String token) {
        return tokens.verify("Bearer " + token, Permission.SIGNED_IN).await().indefinitely();
    }

    private void count(Caller caller, int calls) {
        IntStream.range(0, calls).forEach(call -> limit.count(caller));
    }
}
