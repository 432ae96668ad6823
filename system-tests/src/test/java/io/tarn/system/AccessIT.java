package io.tarn.system;

import static io.tarn.kit.testing.Patience.until;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.stub.MetadataUtils;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.contracts.Headers;
import io.tarn.contracts.Refusal;
import io.tarn.kit.testing.TestServers;
import io.tarn.system.harness.Browser;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedInstallation.class)
class AccessIT {
    private final Installation tarn;
    private final Rest admin;
    private final String project = TestServers.uniqueName("lab");

    AccessIT(Installation tarn) {
        this.tarn = tarn;
        this.admin = tarn.admin();
        admin.post("/v1/projects", Map.of("name", project)).ok();
    }

    @Test
    void eachRoleMayDoItsPartAndNoMore() {
        PoolClient pool = tarn.simulatedPool(project, 1, 1);
        String job = pool.submit("sleep", "0");
        Map<String, String> statuses = new TreeMap<>();
        for (String role : List.of("viewer", "finance", "member", "operator", "owner")) {
            PoolClient caller = pool.as(tarn.token(project, role));
            statuses.put(
                    role,
                    Stream.of(
                                    caller.get("/nodes"),
                                    caller.post("/jobs", Map.of("command", List.of("sleep", "0"))),
                                    caller.get("/jobs/" + job + "/log"),
                                    caller.rest()
                                            .send("PUT", pool.path() + "/tags", Map.of("tags", Map.of("by", role))),
                                    caller.rest().get("/v1/projects/" + project + "/members"),
                                    caller.rest().get("/v1/machines"))
                            .map(reply -> Integer.toString(reply.status()))
                            .collect(joining(" ")));
        }

        assertThat(statuses)
                .isEqualTo(Map.of(
                        "viewer", "200 403 403 403 403 403",
                        "finance", "200 403 403 403 403 403",
                        "member", "200 200 403 403 403 403",
                        "operator", "200 200 200 200 403 403",
                        "owner", "200 200 200 200 200 403"));
        pool.delete();
    }

    @Test
    void tenantsSeeNothingOfEachOther() {
        PoolClient local = tarn.local();
        String job = local.submit("true");
        Rest outsider = admin.as(tarn.token(project, "owner"));

        assertThat(Rest.texts(outsider.get("/v1/projects").ok().path("projects"), "name"))
                .containsExactly(project);
        assertThat(outsider.get("/v1/projects/" + project + "/pools").ok().path("pools"))
                .isEmpty();
        assertThat(Stream.of(
                        "",
                        "/nodes",
                        "/seats",
                        "/jobs",
                        "/jobs/" + job,
                        "/jobs/" + job + "/log",
                        "/jobs/" + job + "/files",
                        "/events",
                        "/events:watch"))
                .map(below -> outsider.get(local.path() + below).refusal())
                .containsOnly("404 NOT_FOUND");
        assertThat(outsider.get("/v1/projects/" + project + "/pools/local/jobs/" + job)
                        .refusal())
                .isEqualTo("404 NOT_FOUND");
        assertThat(tarn.anonymous().get(local.path()).refusal()).isEqualTo("401 UNAUTHENTICATED");
    }

    @Test
    void aPartnerUsesGrpcWithAServiceAccountsToken() throws Exception {
        JsonNode account = admin.post(
                        "/v1/projects/" + project + "/serviceAccounts",
                        Map.of("name", "partner", "roles", List.of("MEMBER")))
                .ok();
        HttpRequest grant = HttpRequest.newBuilder(
                        URI.create(account.path("tokenEndpoint").asText()))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString("grant_type=client_credentials&client_id="
                        + account.path("clientId").asText() + "&client_secret="
                        + account.path("clientSecret").asText()))
                .build();
        Metadata headers = new Metadata();
        headers.put(
                Headers.AUTHORIZATION,
                "Bearer "
                        + Rest.parse(HttpClient.newHttpClient()
                                        .send(grant, HttpResponse.BodyHandlers.ofString())
                                        .body())
                                .path("access_token")
                                .asText());
        PoolClient pool = tarn.simulatedPool(project, 1, 1);
        ManagedChannel channel = io.grpc.Grpc.newChannelBuilderForAddress(
                        "127.0.0.1", tarn.port, io.grpc.InsecureChannelCredentials.create())
                .build();
        try {
            var anonymous = JobServiceGrpc.newBlockingStub(channel).withDeadlineAfter(3, TimeUnit.MINUTES);
            var partner = anonymous.withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers));
            SubmitJobRequest request = SubmitJobRequest.newBuilder()
                    .setProject(project)
                    .setPool(pool.name())
                    .addCommand("sleep")
                    .addCommand("0")
                    .build();

            pool.await(partner.submitJob(request).getId(), "SUCCEEDED");
            assertThatThrownBy(() -> anonymous.submitJob(request))
                    .matches(failure -> Status.fromThrowable(failure).getCode() == Status.Code.UNAUTHENTICATED);
            assertThatThrownBy(() -> partner.submitJob(
                            request.toBuilder().addAskedNodes("nowhere").build()))
                    .matches(failure -> Refusal.in(failure).orElseThrow().reason() == Reason.UNKNOWN_NODE);
        } finally {
            channel.shutdownNow();
        }
        pool.delete();
    }

    @Test
    void aPersonSignsInByTheDeviceFlow() throws Exception {
        String user = TestServers.uniqueName("user");
        String password = admin.post("/v1/users", Map.of("name", user))
                .ok()
                .path("temporaryPassword")
                .asText();
        tarn.tarn("member", "set", user, "--role", "viewer", "--project", project)
                .succeeds();
        Map<String, String> laptop =
                Map.of("TARN_HOME", tarn.folder.resolve(user).toString());

        try (Command login = tarn.tarnWith(laptop, "login", "--address", "http://127.0.0.1:" + tarn.port)) {
            String page = until(login::err, said -> said.contains("Waiting")).replaceAll("(?s).*open (\\S+).*", "$1");
            String chosen = UUID.randomUUID().toString();
            Browser browser = new Browser()
                    .open(page)
                    .submit(Map.of("username", user, "password", password))
                    .submit(Map.of("password-new", chosen, "password-confirm", chosen))
                    .submit(Map.of("accept", "Yes"));
            assertThat(browser.text()).contains("Device Login Successful");
            login.succeeds();
        }

        assertThat(tarn.tarnWith(laptop, "whoami").succeeds()).contains(user, project);
        assertThat(Rest.parse(tarn.tarnWith(laptop, "pool", "list", "-o", "json")
                                .succeeds())
                        .path("pools"))
                .isEmpty();
    }

    @Test
    void everyProcessHasOpenHealthAndMetricsBehindAToken() {
        Map<String, JsonNode> processes = tarn.processes();
        for (String name : List.of("gateway", "pool-service", "node-service", "job-service", "event-service")) {
            URI address = URI.create("http://127.0.0.1:" + processes.get(name).path("port"));
            assertThat(new Rest(address, Map.of()).get("/q/health/ready").status())
                    .as(name)
                    .isEqualTo(200);
            assertThat(new Rest(address, Map.of()).get("/q/metrics").status())
                    .as(name)
                    .isEqualTo(401);
            assertThat(new Rest(address, admin.headers()).get("/q/metrics").text())
                    .as(name)
                    .contains("# TYPE tarn_");
        }
    }
}
