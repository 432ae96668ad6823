package io.tarn.gateway;

import static io.tarn.gateway.ServicePorts.FRONTEND;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.junit.QuarkusTest;
import io.smallrye.mutiny.Multi;
import io.tarn.api.v1.EventServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.WatchEventsResponse;
import io.tarn.gateway.Client.Reply;
import java.util.List;
import org.junit.jupiter.api.Test;

@QuarkusTest
class CorsTest extends GatewayFixture {
    @Test
    void aListedOriginMaySendTheApisHeadersButNotTheSessions() {
        Reply reply = preflight(poolPath, "http://other.example");

        assertThat(reply.response().statusCode()).isEqualTo(204);
        assertThat(reply.header("Access-Control-Allow-Origin")).isEqualTo("http://other.example");
        assertThat(reply.header("Access-Control-Allow-Methods")).contains("PATCH", "DELETE");
        assertThat(reply.header("Access-Control-Allow-Headers").split(", "))
                .containsExactly("Authorization", "Content-Type", "Idempotency-Key", "Last-Event-ID", "traceparent");
        assertThat(reply.header("Access-Control-Allow-Credentials")).isEmpty();
    }

    @Test
    void aListedOriginReadsRepliesErrorsStreamsAndTheDocument() {
        services.stream(
                EventServiceGrpc.getWatchEventsMethod(),
                (call, request, rest) -> Multi.createFrom().item(WatchEventsResponse.getDefaultInstance()));

        List<Reply> replies = List.of(
                operator().get(poolPath, "Origin", FRONTEND),
                operator().get(poolPath + "/events:watch", "Origin", FRONTEND),
                Client.ANONYMOUS.get("/openapi.json", "Origin", FRONTEND),
                Client.ANONYMOUS.get(poolPath, "Origin", FRONTEND),
                Client.ANONYMOUS.get("/v1/nothing", "Origin", FRONTEND));

        assertThat(replies).map(reply -> reply.response().statusCode()).containsExactly(200, 200, 200, 401, 404);
        assertThat(replies).allSatisfy(reply -> {
            assertThat(reply.header("Access-Control-Allow-Origin")).isEqualTo(FRONTEND);
            assertThat(reply.header("Access-Control-Expose-Headers")).isEqualTo("Tarn-Trace-Id, Retry-After");
            assertThat(reply.header("Access-Control-Allow-Credentials")).isEmpty();
            assertThat(reply.response().headers().allValues("Vary")).contains("Origin");
        });
    }

    @Test
    void anyOtherOriginIsAllowedNothing() {
        Reply refused = preflight(poolPath, FRONTEND + ":8443");
        Reply read = operator().get(poolPath, "Origin", FRONTEND + ".invalid");

        assertThat(refused.assertProblem(403, Reason.PERMISSION_DENIED).getString("detail"))
                .contains("TARN_CORS_ORIGINS");
        assertThat(read.header("Vary")).isEqualTo("Origin");
        assertThat(List.of(refused, read, preflight("/session/signOut", FRONTEND)))
                .allMatch(reply -> reply.header("Access-Control-Allow-Origin").isEmpty());
    }

    private static Reply preflight(String path, String origin) {
        return Client.ANONYMOUS.call("OPTIONS", path, "", "Origin", origin, "Access-Control-Request-Method", "POST");
    }
}
