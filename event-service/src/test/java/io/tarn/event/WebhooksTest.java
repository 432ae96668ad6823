package io.tarn.event;

import static io.tarn.api.v1.BillingEvent.Type.BUDGET_WARNING;
import static io.tarn.api.v1.BillingEvent.Type.CHARGED;
import static io.tarn.api.v1.BillingEvent.Type.TERM_EXPIRING;
import static io.tarn.api.v1.WebhookDelivery.State.DELIVERED;
import static io.tarn.api.v1.WebhookDelivery.State.FAILED;
import static io.tarn.api.v1.WebhookDelivery.State.PENDING;
import static io.tarn.kit.testing.Patience.until;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.AllowWebhookHostRequest;
import io.tarn.api.v1.BillingEvent;
import io.tarn.api.v1.CreateWebhookRequest;
import io.tarn.api.v1.DeleteWebhookRequest;
import io.tarn.api.v1.DisallowWebhookHostRequest;
import io.tarn.api.v1.ListWebhookDeliveriesRequest;
import io.tarn.api.v1.ListWebhooksRequest;
import io.tarn.api.v1.Operation;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.TermChange;
import io.tarn.api.v1.TestWebhookRequest;
import io.tarn.api.v1.Webhook;
import io.tarn.api.v1.WebhookDelivery;
import io.tarn.api.v1.WebhookHostServiceGrpc;
import io.tarn.api.v1.WebhookServiceGrpc;
import io.tarn.events.v1.HealingStepped;
import io.tarn.events.v1.OperationChanged;
import io.tarn.events.v1.PoolChanged;
import io.tarn.kit.events.Event;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.ServiceProbe;
import io.tarn.kit.testing.TestClock;
import io.tarn.kit.testing.TestServers;
import io.tarn.kit.testing.WebhookReceiver;
import io.tarn.kit.testing.WebhookReceiver.Post;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Inject;
import java.net.URL;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class WebhooksTest {
    @TestHTTPResource
    URL url;

    @Inject
    TestClock clock;

    private final String project = TestServers.uniqueName("lab");
    private WebhookReceiver receiver;
    private ServiceProbe probe;
    private WebhookServiceGrpc.WebhookServiceBlockingStub webhooks;
    private WebhookHostServiceGrpc.WebhookHostServiceBlockingStub hosts;

    @BeforeEach
    void allowAReceiver() {
        receiver = new WebhookReceiver();
        probe = ServiceProbe.of(url);
        var admin = probe.as(TestServers.shared().platformAdminToken());
        webhooks = WebhookServiceGrpc.newBlockingStub(admin);
        hosts = WebhookHostServiceGrpc.newBlockingStub(admin);
        allow(true);
    }

    @AfterEach
    void stopReceiver() {
        // So that nothing is sent to its port again.
        disallow();
        receiver.close();
    }

    @Test
    void aChosenEventOfTheProjectArrivesOnceAndSigned() throws Exception {
        Webhook webhook = create("ops");
        bill(project, CHARGED);
        bill(project + "-other", TERM_EXPIRING);
        probe.tell(bill(project, TERM_EXPIRING));
        bill(project, BUDGET_WARNING);

        assertThat(settled("ops", 2))
                .map(WebhookDelivery::getType)
                .containsExactly("billing.budget_warning", "billing.term_expiring");
        Post post = receiver.posts("/ops").get(0);
        JsonObject body = new JsonObject(post.body());
        assertThat(receiver.posts("/ops")).hasSize(2);
        assertThat(post.isSignedWith(webhook.getSecret())).isTrue();
        assertThat(body.getString("type")).isEqualTo("billing.term_expiring");
        assertThat(body.getJsonObject("data").getJsonObject("term").getString("message"))
                .isEqualTo("Bientôt \"fini\".");
        assertThat(list()).containsExactly(webhook.toBuilder().clearSecret().build());
    }

    @Test
    void aRedirectIsAFailureThatIsTriedAgainLaterUnderTheSameId() throws Exception {
        Webhook webhook = create("ops");
        receiver.answer("/ops", 307);
        bill(project, TERM_EXPIRING);
        attempted("ops", 1);
        clock.skip(Duration.ofSeconds(6));
        WebhookDelivery waiting = attempted("ops", 2);

        assertThat(waiting.getState()).isEqualTo(PENDING);
        assertThat(waiting.getResponseStatus()).isEqualTo(307);
        assertThat(waiting.getNextAttemptTime().getSeconds()
                        - waiting.getLastAttemptTime().getSeconds())
                .isBetween(300L, 331L);

        receiver.answer("/ops", 200);
        clock.skip(Duration.ofMinutes(6));

        assertThat(attempted("ops", 3).getState()).isEqualTo(DELIVERED);
        List<Post> posts = receiver.posts("/ops");
        assertThat(posts).map(Post::id).containsExactly(waiting.getId(), waiting.getId(), waiting.getId());
        assertThat(posts).map(Post::timestamp).doesNotHaveDuplicates();
        assertThat(posts.get(2).isSignedWith(webhook.getSecret())).isTrue();
        assertThat(receiver.posts("/elsewhere")).isEmpty();
    }

    @Test
    void aReceiverThatHangsHoldsUpOnlyItself() {
        CompletableFuture<Integer> slow = new CompletableFuture<>();
        receiver.answer("/slow", slow);
        create("slow");
        create("quick");
        IntStream.range(0, 8).forEach(i -> bill(project, TERM_EXPIRING));

        assertThat(settled("quick", 8)).allMatch(delivery -> delivery.getState() == DELIVERED);
        assertThat(receiver.posts("/slow")).hasSize(1);
        slow.complete(200);
        assertThat(settled("slow", 8)).allMatch(delivery -> delivery.getAttempts() == 1);
    }

    @Test
    void theHostIsCheckedAtCreationAndAtEveryAttempt() {
        create("ops");
        allow(false);
        assertThat(reasonOf(() -> create("plain"))).isEqualTo(Reason.HOST_NOT_ALLOWED);
        disallow();
        assertThat(reasonOf(() -> create("late"))).isEqualTo(Reason.HOST_NOT_ALLOWED);
        bill(project, TERM_EXPIRING);

        assertThat(attempted("ops", 1).getProblem()).contains("may not go to " + receiver.host());
        assertThat(receiver.posts("/ops")).isEmpty();

        allow(true);
        clock.skip(Duration.ofSeconds(6));
        assertThat(settled("ops", 1).get(0).getState()).isEqualTo(DELIVERED);
    }

    @Test
    void goneDisablesAWebhookUntilATestSucceeds() {
        create("ops");
        create("witness");
        receiver.answer("/ops", 410);
        bill(project, TERM_EXPIRING);
        assertThat(settled("ops", 1).get(0).getState()).isEqualTo(FAILED);
        assertThat(list()).map(Webhook::getDisabled).containsExactly(true, false);
        bill(project, TERM_EXPIRING);
        settled("witness", 2);

        receiver.answer("/ops", 500);
        test("ops");
        assertThat(settled("ops", 2).get(0).getState()).isEqualTo(FAILED);
        receiver.answer("/ops", 200);
        test("ops");

        assertThat(settled("ops", 3))
                .map(WebhookDelivery::getType)
                .containsExactly("webhook.test", "webhook.test", "billing.term_expiring");
        assertThat(list()).noneMatch(Webhook::getDisabled);
    }

    @Test
    void aPoolsWarningsAreSentIfChosen() {
        webhooks.createWebhook(request("ops").setPoolWarnings(true).build());
        Pool.Builder pool = Pool.newBuilder()
                .setId(UUID.randomUUID().toString())
                .setProject(project)
                .setName("train");
        for (Pool.State state : List.of(Pool.State.RUNNING, Pool.State.FROZEN)) {
            probe.tell(pool.getId(), PoolChanged.newBuilder().setPool(pool.setState(state)));
        }

        assertThat(settled("ops", 1).get(0).getType()).isEqualTo("pool.warning");
        assertThat(receiver.posts("/ops").get(0).body()).contains("\"pool\":\"train\"", "Pool train is FROZEN.");

        probe.tell(pool.getId(), HealingStepped.newBuilder().setStep(HealingStepped.Step.HEALED));
        probe.tell(pool.getId(), HealingStepped.newBuilder().setStep(HealingStepped.Step.BREAKER_TRIPPED));
        probe.tell(pool.getId(), OperationChanged.newBuilder().setState(Operation.State.FAILED));

        settled("ops", 3);
        assertThat(receiver.posts("/ops").stream()
                        .map(post -> post.body())
                        .toList()
                        .toString())
                .contains("BREAKER_TRIPPED", "OperationStatusChange")
                .doesNotContain("HEALED");
    }

    @Test
    void namesAreUniqueAndNumbersLimited() {
        IntStream.range(0, 10).forEach(i -> create("w" + i));
        IntStream.range(0, 10).forEach(i -> test("w0"));

        assertThat(reasonOf(() -> create("w0"))).isEqualTo(Reason.ALREADY_EXISTS);
        assertThat(reasonOf(() -> create("w10"))).isEqualTo(Reason.LIMIT_EXCEEDED);
        assertThat(reasonOf(() -> test("w0"))).isEqualTo(Reason.RATE_LIMITED);

        settled("w0", 10);
        DeleteWebhookRequest.Builder delete = DeleteWebhookRequest.newBuilder().setWebhook("w0");
        assertThat(reasonOf(
                        () -> webhooks.deleteWebhook(delete.setProject("other").build())))
                .isEqualTo(Reason.NOT_FOUND);
        webhooks.deleteWebhook(delete.setProject(project).build());
        assertThat(reasonOf(() -> deliveries("w0"))).isEqualTo(Reason.NOT_FOUND);
        create("w0");
        assertThat(deliveries("w0")).isEmpty();
    }

    private void allow(boolean http) {
        hosts.allowWebhookHost(AllowWebhookHostRequest.newBuilder()
                .setHost(receiver.host())
                .setAllowHttp(http)
                .build());
    }

    private void disallow() {
        hosts.disallowWebhookHost(
                DisallowWebhookHostRequest.newBuilder().setHost(receiver.host()).build());
    }

    private CreateWebhookRequest.Builder request(String name) {
        return CreateWebhookRequest.newBuilder()
                .setProject(project)
                .setName(name)
                .setUrl(receiver.url("/" + name));
    }

    private Webhook create(String name) {
        return webhooks.createWebhook(request(name).build());
    }

    private void test(String name) {
        webhooks.testWebhook(TestWebhookRequest.newBuilder()
                .setProject(project)
                .setWebhook(name)
                .build());
    }

    private List<Webhook> list() {
        return webhooks.listWebhooks(
                        ListWebhooksRequest.newBuilder().setProject(project).build())
                .getWebhooksList();
    }

    private Event<?> bill(String payer, BillingEvent.Type type) {
        return probe.tell(
                payer,
                BillingEvent.newBuilder()
                        .setProject(payer)
                        .setType(type)
                        .setTerm(TermChange.newBuilder().setMessage("Bientôt \"fini\".")));
    }

    private List<WebhookDelivery> deliveries(String name) {
        return webhooks.listWebhookDeliveries(ListWebhookDeliveriesRequest.newBuilder()
                        .setProject(project)
                        .setWebhook(name)
                        .build())
                .getDeliveriesList();
    }

    private List<WebhookDelivery> settled(String name, int count) {
        return until(
                () -> deliveries(name),
                all -> all.size() == count && all.stream().noneMatch(delivery -> delivery.getState() == PENDING));
    }

    private WebhookDelivery attempted(String name, int attempts) {
        return until(
                        () -> deliveries(name),
                        all -> all.size() == 1 && all.get(0).getAttempts() >= attempts)
                .get(0);
    }
}
