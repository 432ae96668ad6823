package io.tarn.gateway;

import static io.tarn.api.v1.AuditRecord.Outcome.DONE;
import static io.tarn.api.v1.AuditRecord.Outcome.REFUSED;
import static io.tarn.kit.testing.Patience.until;
import static io.tarn.kit.testing.TestServers.uniqueName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.test.junit.QuarkusTest;
import io.smallrye.mutiny.Multi;
import io.tarn.agent.v1.AgentServiceGrpc;
import io.tarn.agent.v1.EnrolRequest;
import io.tarn.agent.v1.EnrolResponse;
import io.tarn.api.v1.AuditRecord;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.internal.v1.AuditIntakeServiceGrpc;
import io.tarn.internal.v1.RecordAuditRequest;
import io.tarn.internal.v1.RecordAuditResponse;
import io.tarn.kit.testing.TestClock;
import io.tarn.kit.testing.TestServers;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

@QuarkusTest
class AuditTest extends GatewayFixture {
    @Inject
    MeterRegistry metrics;

    @Inject
    TestClock clock;

    @Test
    void denialsAndRefusedChangesAreRecordedAndOtherCallsAreNot() {
        String user = uniqueName("ann");
        Client operator = new Client(TestServers.shared().token(user, PROJECT, "operator"));
        services.answer(PoolServiceGrpc.getSetPoolTagsMethod(), request -> Pool.getDefaultInstance());
        services.refuse(JobServiceGrpc.getGetJobMethod(), Refusal.notFound("job", "j"));
        services.refuse(JobServiceGrpc.getCancelJobMethod(), new Refusal(Reason.UNAVAILABLE, "Later."));
        services.refuse(JobServiceGrpc.getSubmitJobMethod(), new Refusal(Reason.JOB_NEVER_FITS, "Not hidden."));

        Client.ANONYMOUS.call("PUT", poolPath + "/tags", "").assertProblem(401, Reason.UNAUTHENTICATED);
        operator.call("PUT", poolPath + "/tags", "").json();
        operator.get(poolPath + "/jobs/j").assertProblem(404, Reason.NOT_FOUND);
        operator.call("POST", poolPath + "/jobs/j:cancel", "").assertProblem(503, Reason.UNAVAILABLE);
        operator.call("POST", poolPath + "/nodes:release", "{'nodes': ['n1'], 'validateOnly': true}")
                .assertProblem(403, Reason.PERMISSION_DENIED);
        operator.call("POST", poolPath + "/nodes:release", "{'nodes': ['n1']}")
                .assertProblem(403, Reason.PERMISSION_DENIED);
        operator.get("/v1/projects/" + PROJECT + "/charges").assertProblem(403, Reason.PERMISSION_DENIED);
        operator.call("POST", poolPath + "/jobs", "{'command': ['hidden']}").assertProblem(409, Reason.JOB_NEVER_FITS);

        List<AuditRecord> records = handedIn(
                record -> record.getUser().equals(user) || record.getPool().equals(pool), "SubmitJob");
        assertThat(records)
                .map(AuditRecord::getMethod, AuditRecord::getReason)
                .containsExactly(
                        tuple("ReleaseNodes", Reason.PERMISSION_DENIED),
                        tuple("ListCharges", Reason.PERMISSION_DENIED),
                        tuple("SubmitJob", Reason.JOB_NEVER_FITS));
        assertThat(records)
                .map(AuditRecord::getProject, AuditRecord::getOutcome)
                .containsOnly(tuple(PROJECT, REFUSED));
        assertThat(records.toString()).doesNotContain("hidden");
    }

    @Test
    void aStrangersAttemptsStayOutOfTheProjectsTrailAndAreLimited() {
        String user = uniqueName("eve");
        Client stranger = new Client(TestServers.shared().token(user));
        double droppedBefore = dropped();
        clock.stopAt(Instant.now());
        try {
            for (int i = 0; i < 105; i++) {
                stranger.get(poolPath).assertProblem(404, Reason.NOT_FOUND);
            }
        } finally {
            clock.reset();
        }

        assertThat(until(() -> handedIn(record -> record.getUser().equals(user), "GetPool"), all -> all.size() == 100))
                .map(AuditRecord::getProject, record -> record.getDetailsOrThrow("project"))
                .containsOnly(tuple("", PROJECT));
        assertThat(dropped() - droppedBefore).isEqualTo(5);
    }

    @Test
    void theGatewaysOwnChangesOutlastAnOutageAndARepeatKeepsItsId() {
        String project = uniqueName("team");
        String accounts = "/v1/projects/" + project + "/serviceAccounts";
        String body = "{'name': 'ci', 'roles': ['MEMBER']}";
        services.refuse(AuditIntakeServiceGrpc.getRecordAuditMethod(), new Refusal(Reason.UNAVAILABLE, "Later."));
        admin().call("POST", "/v1/projects", "{'name': '" + project + "'}").json();
        handedIn(record -> record.getTarget().equals(project), "CreateProject");

        String secret = admin().call("POST", accounts, body, "Idempotency-Key", "k")
                .json()
                .getString("clientSecret");
        admin().call("POST", accounts, body, "Idempotency-Key", "k").json();
        admin().call("DELETE", accounts + "/ci", "").json();
        admin().call("POST", accounts, body, "Idempotency-Key", "k").json();
        admin().call("PUT", "/v1/projects/" + project + "/members/nobody", "").assertProblem(404, Reason.NOT_FOUND);
        assertThat(metrics.get("tarn.audit.waiting").gauge().value()).isGreaterThanOrEqualTo(6);
        services.answer(
                AuditIntakeServiceGrpc.getRecordAuditMethod(), records -> RecordAuditResponse.getDefaultInstance());
        until(() -> metrics.get("tarn.audit.waiting").gauge().value(), waiting -> waiting == 0);

        List<AuditRecord> records = handedIn(record -> record.getProject().equals(project), "SetMember");
        assertThat(records)
                .map(AuditRecord::getMethod, AuditRecord::getOutcome)
                .containsExactly(
                        tuple("CreateServiceAccount", DONE),
                        tuple("CreateServiceAccount", DONE),
                        tuple("DeleteServiceAccount", DONE),
                        tuple("CreateServiceAccount", DONE),
                        tuple("SetMember", REFUSED));
        assertThat(records.get(0).getId())
                .isEqualTo(records.get(1).getId())
                .isNotEqualTo(records.get(3).getId());
        assertThat(records.toString()).contains("MEMBER").doesNotContain(secret);
    }

    @Test
    void hangingUpDoesNotKeepAChangeOutOfTheTrail() {
        String name = uniqueName("host");
        var enrol = AgentServiceGrpc.getEnrolMethod();
        CompletableFuture<EnrolResponse> enrolled = new CompletableFuture<>();
        services.stream(enrol, (call, request, rest) -> Multi.createFrom().completionStage(enrolled));
        var call = AgentServiceGrpc.newFutureStub(Client.ANONYMOUS.grpc())
                .enrol(EnrolRequest.newBuilder()
                        .setJoinToken("hidden")
                        .setCredential("hidden")
                        .build());
        until(() -> services.received(enrol), calls -> !calls.isEmpty());

        call.cancel(true);
        until(
                () -> metrics.counter("tarn.gateway.calls", "method", enrol.getFullMethodName(), "outcome", "CANCELLED")
                        .count(),
                cancelled -> cancelled > 0);
        enrolled.complete(EnrolResponse.newBuilder().setMachineName(name).build());

        List<AuditRecord> records = handedIn(record -> record.getTarget().equals(name), "Enrol");
        assertThat(records).map(AuditRecord::getOutcome).containsExactly(DONE);
        assertThat(records.toString()).doesNotContain("hidden");
    }

    private double dropped() {
        return metrics.counter("tarn.audit.dropped", "cause", "allowance").count();
    }

    /** The chosen records, once one of the last method is among them. */
    private List<AuditRecord> handedIn(Predicate<AuditRecord> chosen, String lastMethod) {
        return until(
                () -> services.received(AuditIntakeServiceGrpc.getRecordAuditMethod()).stream()
                        .flatMap(call -> ((RecordAuditRequest) call.request()).getRecordsList().stream())
                        .filter(chosen)
                        .distinct()
                        .toList(),
                all -> all.stream().anyMatch(record -> record.getMethod().equals(lastMethod)));
    }
}
