package io.tarn.gateway;

import static io.tarn.gateway.Browser.GATEWAY;
import static io.tarn.kit.testing.TestServers.uniqueName;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.grpc.ClientInterceptors;
import io.grpc.Metadata;
import io.grpc.Status.Code;
import io.grpc.stub.MetadataUtils;
import io.quarkus.test.junit.QuarkusTest;
import io.smallrye.mutiny.Multi;
import io.tarn.api.v1.EventServiceGrpc;
import io.tarn.api.v1.GetPoolRequest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.LogPiece;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.api.v1.WatchEventsResponse;
import io.tarn.gateway.Client.Reply;
import io.tarn.kit.testing.TestClock;
import io.tarn.kit.testing.TestServers;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class SessionTest extends GatewayFixture {
    /** Leaves the five-minute token less than a minute. */
    private static final Duration NEARLY_ITS_LIFE = Duration.ofSeconds(241);

    private final String user = uniqueName("person");
    private final Browser browser = new Browser();

    @Inject
    TestClock clock;

    @BeforeEach
    void signIn() {
        TestServers.shared().token(user, PROJECT, "operator");
        new KeycloakAdmin().givePassword(user);
        browser.signIn(user, "/");
    }

    @AfterEach
    void releaseClock() {
        clock.reset();
    }

    @Test
    void callsStreamsAndDownloadsReachTheServicesAsThePerson() {
        services.answer(JobServiceGrpc.getSubmitJobMethod(), (SubmitJobRequest job) -> Job.getDefaultInstance());
        services.stream(
                EventServiceGrpc.getWatchEventsMethod(),
                (call, request, rest) -> Multi.createFrom()
                        .item(WatchEventsResponse.newBuilder()
                                .setCursor(call.caller().name())
                                .build()));
        services.stream(
                JobServiceGrpc.getReadJobLogMethod(),
                (call, request, rest) -> Multi.createFrom()
                        .item(LogPiece.newBuilder()
                                .setData(ByteString.copyFromUtf8("out"))
                                .build()));

        Reply submitted =
                browser.post(poolPath + "/jobs", "{\"command\": [\"true\"]}", "Tarn-Session", "1", "Origin", GATEWAY);

        submitted.json();
        assertThat(submitted.header("Cache-Control")).isEqualTo("no-store");
        assertThat(submitted.header("Set-Cookie")).isEmpty();
        assertThat(services.received(JobServiceGrpc.getSubmitJobMethod()))
                .extracting(received -> received.call().caller().name())
                .containsExactly(user);
        assertThat(browser.call(poolPath + "/events:watch").text()).startsWith("id: " + user + "\n");
        assertThat(browser.get(poolPath + "/jobs/7/log", "Tarn-Session", "1", "Accept", "text/plain")
                        .text())
                .isEqualTo("out");
    }

    @Test
    void theCookieCountsOnlyWithTheHeaderAndFromTheGatewaysOwnPages() {
        assertThat(browser.get(poolPath)
                        .assertProblem(401, Reason.UNAUTHENTICATED)
                        .getString("detail"))
                .contains("Tarn-Session: 1");
        for (List<String> sign : List.of(
                List.of("Origin", "http://127.0.0.1:1"),
                List.of("Origin", ServicePorts.FRONTEND),
                List.of("Origin", "null"),
                List.of("Sec-Fetch-Site", "same-site"),
                List.of("Sec-Fetch-Site", "cross-site"))) {
            assertThat(browser.get(poolPath, "Tarn-Session", "1", sign.get(0), sign.get(1))
                            .assertProblem(403, Reason.PERMISSION_DENIED)
                            .getString("detail"))
                    .contains("another origin", GATEWAY);
        }
        assertThat(services.received(PoolServiceGrpc.getGetPoolMethod())).isEmpty();
    }

    @Test
    void anAuthorizationHeaderOutranksTheCookie() {
        browser.get(poolPath, "Tarn-Session", "1", "Authorization", "Bearer wrong")
                .assertProblem(401, Reason.UNAUTHENTICATED);
        assertThat(browser.get(
                                "/v1/identity",
                                "Origin",
                                ServicePorts.FRONTEND,
                                "Authorization",
                                "Bearer " + admin().token())
                        .text())
                .contains("tarn-admin");
    }

    @Test
    void grpcNeverUsesTheCookie() {
        Metadata headers = new Metadata();
        headers.put(Metadata.Key.of("cookie", Metadata.ASCII_STRING_MARSHALLER), browser.cookieHeader());
        headers.put(Metadata.Key.of("tarn-session", Metadata.ASCII_STRING_MARSHALLER), "1");
        var pools = PoolServiceGrpc.newBlockingStub(ClientInterceptors.intercept(
                Client.ANONYMOUS.grpc(), MetadataUtils.newAttachHeadersInterceptor(headers)));

        assertRefused(
                () -> pools.getPool(GetPoolRequest.newBuilder()
                        .setProject(PROJECT)
                        .setPool(pool)
                        .build()),
                Code.UNAUTHENTICATED,
                Reason.UNAUTHENTICATED);
    }

    @Test
    void anAlteredCookieIsNoSession() {
        String name = browser.sessionCookieName();
        String sealed = browser.cookies.get(name);
        for (String value : List.of(sealed.replace("..", "..AAAA"), sealed.substring(0, 200), "e30....", "x")) {
            browser.cookies.put(name, value);
            browser.call(poolPath).assertProblem(401, Reason.UNAUTHENTICATED);
        }
    }

    @Test
    void aTokenNearItsEndIsRenewedWithThePersonsPresentRolesAndTheCookieRewritten() {
        String project = uniqueName("later");
        String cookie = browser.cookies.get(browser.sessionCookieName());
        admin().call("POST", "/v1/projects", "{'name': '" + project + "'}").json();
        admin().call("PUT", "/v1/projects/" + project + "/members/" + user, "{'roles': ['VIEWER']}")
                .json();
        assertThat(browser.call("/v1/identity").text()).doesNotContain(project);

        clock.skip(NEARLY_ITS_LIFE);

        assertThat(browser.call("/v1/identity").text()).contains(project);
        assertThat(browser.cookies.get(browser.sessionCookieName())).isNotEqualTo(cookie);
        assertThat(browser.call("/v1/identity").header("Set-Cookie")).isEmpty();
    }

    @Test
    void callsThatArriveTogetherAllGetTheRenewedToken() {
        String cookies = browser.cookieHeader();
        clock.skip(NEARLY_ITS_LIFE);

        List<CompletableFuture<Reply>> replies = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> Client.ANONYMOUS.get("/v1/identity", "Cookie", cookies, "Tarn-Session", "1"),
                        task -> new Thread(task).start()))
                .limit(12)
                .toList();

        assertThat(replies).allSatisfy(reply -> {
            assertThat(reply.join().text()).contains(user);
            assertThat(reply.join().header("Set-Cookie")).startsWith(browser.sessionCookieName());
        });
    }

    @Test
    void aSessionThatKeycloakEndedIsRefusedAtItsNextRenewal() {
        KeycloakAdmin keycloak = new KeycloakAdmin();
        keycloak.call("POST", keycloak.userPath(user) + "/logout", "");
        clock.skip(NEARLY_ITS_LIFE);

        browser.call(poolPath).assertProblem(401, Reason.UNAUTHENTICATED);
        browser.call(poolPath + "/events:watch").assertProblem(401, Reason.UNAUTHENTICATED);
        browser.call("/v1/signIn").json();
    }
}
