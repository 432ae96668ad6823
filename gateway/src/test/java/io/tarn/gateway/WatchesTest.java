package io.tarn.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.nimbusds.jwt.SignedJWT;
import io.grpc.Status.Code;
import io.quarkus.test.junit.QuarkusTest;
import io.smallrye.mutiny.Multi;
import io.tarn.api.v1.EventServiceGrpc;
import io.tarn.api.v1.Owner;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.WatchEventsRequest;
import io.tarn.api.v1.WatchEventsResponse;
import io.tarn.api.v1.WatchProjectEventsResponse;
import io.tarn.contracts.Refusal;
import io.tarn.kit.testing.TestClock;
import jakarta.inject.Inject;
import java.io.IOException;
import java.net.http.HttpResponse.BodyHandlers;
import java.text.ParseException;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class WatchesTest extends GatewayFixture {
    private final String watchPath = poolPath + "/events:watch";
    private final AtomicBoolean cancelled = new AtomicBoolean();

    @Inject
    TestClock clock;

    @AfterEach
    void releaseClock() {
        clock.reset();
    }

    @Test
    void aWatchIsServerSentEventsThatResumeFromTheLastId() {
        services.stream(
                EventServiceGrpc.getWatchEventsMethod(),
                (call, request, rest) -> Multi.createFrom().items(at(request.getCursor()), at("6")));

        Client.Reply reply = operator().get(watchPath + "?cursor=0", "Last-Event-ID", "5");

        assertThat(reply.header("Content-Type")).isEqualTo("text/event-stream");
        assertThat(reply.text()).isEqualTo("""
                id: 5
                data: {"cursor":"5"}

                id: 6
                data: {"cursor":"6"}

                event: end
                data: {}

                """);
    }

    @Test
    void aRefusalBeforeTheFirstMessageIsAnOrdinaryProblem() {
        services.refuse(EventServiceGrpc.getWatchEventsMethod(), Refusal.invalid("cursor", "is unknown."));

        operator().get(watchPath).assertProblem(400, Reason.INVALID_ARGUMENT);
    }

    @Test
    void aWatchEndsWhenItsTokenExpires() throws Exception {
        watchForEver();
        goToJustBeforeExpiry();
        Iterator<WatchEventsResponse> watch = watchOverGrpc();

        assertThat(operator().get(watchPath).text())
                .startsWith("id: 1\n")
                .contains("event: error\ndata: {", "\"reason\":\"UNAUTHENTICATED\"");
        assertThat(watch.next()).isEqualTo(at("1"));
        assertRefused(watch::next, Code.UNAUTHENTICATED, Reason.UNAUTHENTICATED);
        await().untilTrue(cancelled);
    }

    @Test
    void soDoesAProjectsWatchWhichHasNoIds() throws Exception {
        services.stream(
                EventServiceGrpc.getWatchProjectEventsMethod(),
                (call, request, rest) -> forEver(WatchProjectEventsResponse.getDefaultInstance()));
        goToJustBeforeExpiry();

        assertThat(operator()
                        .get("/v1/projects/" + PROJECT + "/events:watch", "Last-Event-ID", "5")
                        .text())
                .startsWith("data: {\"pool\":\"\"}\n\nevent: error\n")
                .contains("\"reason\":\"UNAUTHENTICATED\"", "and watch again.");
        await().untilTrue(cancelled);
    }

    @Test
    void aWatchEndsWhenItsServiceStops() {
        watchForEver();
        Iterator<WatchEventsResponse> watch = watchOverGrpc();
        watch.next();

        services.stop(Owner.EVENT_SERVICE);

        assertRefused(watch::next, Code.UNAVAILABLE, Reason.UNAVAILABLE);
    }

    @Test
    void aRestCallerWhoLeavesCancelsTheCall() throws IOException {
        watchForEver();

        Client.send(operator().request(watchPath), BodyHandlers.ofInputStream())
                .body()
                .close();

        await().untilTrue(cancelled);
    }

    private void watchForEver() {
        services.stream(EventServiceGrpc.getWatchEventsMethod(), (call, request, rest) -> forEver(at("1")));
    }

    private <T> Multi<T> forEver(T first) {
        return Multi.createFrom()
                .item(first)
                .onCompletion()
                .switchTo(Multi.createFrom().nothing())
                .onCancellation()
                .invoke(() -> cancelled.set(true));
    }

    private void goToJustBeforeExpiry() throws ParseException {
        clock.stopAt(SignedJWT.parse(operator().token())
                .getJWTClaimsSet()
                .getExpirationTime()
                .toInstant()
                .minusSeconds(2));
    }

    private Iterator<WatchEventsResponse> watchOverGrpc() {
        return EventServiceGrpc.newBlockingStub(operator().grpc())
                .watchEvents(WatchEventsRequest.newBuilder()
                        .setProject(PROJECT)
                        .setPool(pool)
                        .build());
    }

    private static WatchEventsResponse at(String cursor) {
        return WatchEventsResponse.newBuilder().setCursor(cursor).build();
    }
}
