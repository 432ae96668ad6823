package io.tarn.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.grpc.CallOptions;
import io.grpc.MethodDescriptor;
import io.grpc.Status.Code;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.grpc.reflection.v1.ServiceResponse;
import io.grpc.stub.ClientCalls;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.Owner;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.contracts.Contracts;
import io.tarn.contracts.Refusal;
import io.tarn.internal.v1.NodeWatchServiceGrpc;
import io.tarn.internal.v1.PulseRequest;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.PoolSeen;
import io.tarn.kit.testing.TestServers;
import io.vertx.core.json.JsonObject;
import java.io.ByteArrayInputStream;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class CallsTest extends GatewayFixture {
    private static final MethodDescriptor<SubmitJobRequest, Job> SUBMIT = JobServiceGrpc.getSubmitJobMethod();
    private static final String JOB = "{'command': ['true']}";
    private static final int LIMIT = 4 * 1024 * 1024;

    private final String jobs = poolPath + "/jobs";
    private final SubmitJobRequest job = SubmitJobRequest.newBuilder()
            .setProject(PROJECT)
            .setPool(pool)
            .addCommand("true")
            .build();

    @BeforeEach
    void acceptJobs() {
        services.answer(SUBMIT, request -> Job.newBuilder().setId("7").build());
    }

    @Test
    void restAndGrpcReachTheOwnerAlike() {
        JsonObject reply = operator()
                .call("POST", jobs, JOB, "Content-Type", "application/x-www-form-urlencoded")
                .json();

        assertThat(reply.getString("id")).isEqualTo("7");
        assertThat(reply.fieldNames()).contains("nodes", "exclusive").doesNotContain("exitCode");
        assertThat(submit(operator(), job).getId()).isEqualTo("7");
        assertThat(services.received(SUBMIT))
                .map(FakeServices.Received::request)
                .containsExactly(job, job);
    }

    @Test
    void theOwnerGetsTheKeyAndTheTraceButNotTheCallersOwnPoolVersion() {
        String trace = "4bf92f3577b34da6a3ce929d0e0e4736";
        Client.Reply reply = Client.send(operator()
                .request(jobs)
                .header("Idempotency-Key", "once")
                .header("traceparent", "00-" + trace + "-00f067aa0ba902b7-01")
                .header("tarn-pool-seen", "other/9")
                .POST(BodyPublishers.noBody()));

        Call call = services.received(SUBMIT).get(0).call();
        assertThat(call.idempotencyKey()).contains("once");
        assertThat(call.trace().id()).isEqualTo(trace).isEqualTo(reply.header("Tarn-Trace-Id"));
        assertThat(call.poolSeen()).contains(new PoolSeen("id-" + pool, 1));
    }

    @Test
    void aCallWithoutTheRightTokenGoesNoFurther() {
        Client viewer = holderOf("viewer");
        Client stranger = new Client(TestServers.shared().token(TestServers.uniqueName("stranger")));

        Client.Reply anonymous = Client.ANONYMOUS.call("POST", jobs, "not even JSON");
        anonymous.assertProblem(401, Reason.UNAUTHENTICATED);
        assertThat(anonymous.header("WWW-Authenticate")).startsWith("Bearer");
        new Client("nonsense").call("POST", jobs, JOB).assertProblem(401, Reason.UNAUTHENTICATED);
        viewer.call("POST", jobs, JOB).assertProblem(403, Reason.PERMISSION_DENIED);
        stranger.call("POST", jobs, JOB).assertProblem(404, Reason.NOT_FOUND);
        operator().get("/v1/machines").assertProblem(403, Reason.PERMISSION_DENIED);
        assertRefused(() -> submit(Client.ANONYMOUS, job), Code.UNAUTHENTICATED, Reason.UNAUTHENTICATED);
        assertRefused(() -> submit(viewer, job), Code.PERMISSION_DENIED, Reason.PERMISSION_DENIED);
        assertRefused(() -> submit(stranger, job), Code.NOT_FOUND, Reason.NOT_FOUND);
        assertThat(services.received(SUBMIT)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"no-such-project", "..", "a%2Fb"})
    void aPlatformAdminFindsOnlyProjectsThatExist(String project) {
        admin().get("/v1/projects/" + project + "/pools").assertProblem(404, Reason.NOT_FOUND);
    }

    @Test
    void aServicesRefusalArrivesWhole() {
        services.refuse(SUBMIT, new Refusal(Reason.JOB_NEVER_FITS, "100% + ü is too much.").with("resource", "cpu"));

        JsonObject problem = operator().call("POST", jobs, JOB).assertProblem(409, Reason.JOB_NEVER_FITS);
        assertThat(problem.getString("detail")).isEqualTo("100% + ü is too much.");
        assertThat(problem.getJsonObject("values")).isEqualTo(JsonObject.of("resource", "cpu"));
        assertThatThrownBy(() -> submit(operator(), job)).hasMessage("FAILED_PRECONDITION: 100% + ü is too much.");
    }

    @Test
    void aDeadServiceIsNamedAndIsUsedAsSoonAsItIsBack() {
        submit(operator(), job);
        services.stop(Owner.JOB_SERVICE);

        assertThat(operator()
                        .call("POST", jobs, JOB)
                        .assertProblem(503, Reason.UNAVAILABLE)
                        .getString("detail"))
                .startsWith("job-service");
        assertRefused(() -> submit(operator(), job), Code.UNAVAILABLE, Reason.UNAVAILABLE);

        services.start(Owner.JOB_SERVICE);
        assertThat(submit(operator(), job).getId()).isEqualTo("7");
    }

    @Test
    void aRequestMayHaveFourMebibytes() {
        String full = "{}" + " ".repeat(LIMIT - 2);
        SubmitJobRequest large = job.toBuilder().setName("x".repeat(LIMIT)).build();

        assertThat(operator().call("POST", jobs, full).json().getString("id")).isEqualTo("7");
        assertThat(operator()
                        .call("POST", jobs, full + " ")
                        .assertProblem(400, Reason.LIMIT_EXCEEDED)
                        .getString("detail"))
                .contains("4 MiB");
        Client.send(operator()
                        .request(jobs)
                        .POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(new byte[2 * LIMIT]))))
                .assertProblem(400, Reason.LIMIT_EXCEEDED);
        assertRefused(() -> submit(operator(), large), Code.INVALID_ARGUMENT, Reason.LIMIT_EXCEEDED);
        var gzipping = JobServiceGrpc.newBlockingStub(operator().grpc()).withCompression("gzip");
        assertRefused(() -> gzipping.submitJob(large), Code.INVALID_ARGUMENT, Reason.LIMIT_EXCEEDED);
        assertThat(gzipping.submitJob(job).getId()).isEqualTo("7");
    }

    @Test
    void aUrlPastSixteenKibibytesIsRefused() {
        assertThat(Client.send(
                        operator().request(poolPath + "/nodes?node=" + "a".repeat(16_384)), BodyHandlers.ofString()))
                .extracting(HttpResponse::statusCode, HttpResponse::body)
                .containsExactly(414, "");
    }

    @Test
    void textThatNothingCanStoreIsRefused() {
        operator().call("POST", jobs, "{'name': 'a\\u0000'}").assertProblem(400, Reason.INVALID_ARGUMENT);
    }

    @Test
    void whatIsNotOfferedIsRefused() {
        operator().get("/v1/nothing").assertProblem(404, Reason.NOT_FOUND);
        Client.Reply wrongMethod = operator().call("PUT", jobs, JOB);
        wrongMethod.assertProblem(405, Reason.NOT_SUPPORTED);
        assertThat(wrongMethod.header("Allow")).isEqualTo("GET, POST");
        assertRefused(
                () -> NodeWatchServiceGrpc.newBlockingStub(admin().grpc()).pulse(PulseRequest.getDefaultInstance()),
                Code.UNIMPLEMENTED,
                Reason.NOT_SUPPORTED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"v1", "v1alpha"})
    void reflectionListsThePublicServices(String version) {
        var method = ServerReflectionGrpc.getServerReflectionInfoMethod().toBuilder()
                .setFullMethodName("grpc.reflection." + version + ".ServerReflection/ServerReflectionInfo")
                .build();
        var request = ServerReflectionRequest.newBuilder().setListServices("").build();

        assertThat(ClientCalls.blockingUnaryCall(Client.ANONYMOUS.grpc(), method, CallOptions.DEFAULT, request)
                        .getListServicesResponse()
                        .getServiceList())
                .map(ServiceResponse::getName)
                .containsExactlyInAnyOrderElementsOf(Contracts.publicServices().stream()
                        .map(service -> service.getName())
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({"tarn.v1.JobService, true", "google.rpc.ErrorInfo, true", "tarn.internal.v1.NodeWatchService, false"})
    void reflectionDescribesWhatCallersMeet(String symbol, boolean described) {
        var request = ServerReflectionRequest.newBuilder()
                .setFileContainingSymbol(symbol)
                .build();

        assertThat(ClientCalls.blockingUnaryCall(
                                Client.ANONYMOUS.grpc(),
                                ServerReflectionGrpc.getServerReflectionInfoMethod(),
                                CallOptions.DEFAULT,
                                request)
                        .hasFileDescriptorResponse())
                .isEqualTo(described);
    }

    @Test
    void documentsAndHealthAreOpenAndMetricsAreNot() {
        submit(operator(), job);

        assertThat(Client.ANONYMOUS.get("/").text()).contains("<title>Tarn</title>");
        assertThat(Client.ANONYMOUS.get("/openapi.json").json().getString("openapi"))
                .startsWith("3.");
        assertThat(Client.ANONYMOUS.get("/q/health/ready").json().getString("status"))
                .isEqualTo("UP");
        assertThat(Client.ANONYMOUS.get("/q/metrics").response().statusCode()).isEqualTo(401);
        assertThat(admin().get("/q/metrics").text())
                .contains("tarn_gateway_calls_total{method=\"tarn.v1.JobService/SubmitJob\",outcome=\"OK\"");
    }

    @Test
    void nodeServiceHearsThePulseAgainAfterAnOutage() {
        services.stop(Owner.NODE_SERVICE);
        services.reset();

        await().untilAsserted(() -> assertThat(services.received(NodeWatchServiceGrpc.getPulseMethod()))
                .anyMatch(pulse -> pulse.call().caller().isGateway()));
    }

    private static Job submit(Client client, SubmitJobRequest request) {
        return JobServiceGrpc.newBlockingStub(client.grpc()).submitJob(request);
    }
}
