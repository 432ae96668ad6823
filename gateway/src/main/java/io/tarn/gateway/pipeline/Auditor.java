package io.tarn.gateway.pipeline;

import com.google.protobuf.Message;
import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.EnrolResponse;
import io.tarn.api.v1.AuditRecord;
import io.tarn.api.v1.AuditRecord.Outcome;
import io.tarn.api.v1.Owner;
import io.tarn.api.v1.QuotePoolRequest;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.gateway.api.ApiMethod;
import io.tarn.gateway.pipeline.AuditPolicy.Kind;
import io.tarn.kit.Secrets;
import io.tarn.kit.access.Access;
import io.tarn.kit.access.Caller;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Requests;
import io.tarn.kit.audit.AuditRecords;
import jakarta.inject.Singleton;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.function.Supplier;

/** The gateway's part of the audit trail: refusals, and the changes that no service records. */
@Singleton
final class Auditor {
    private final Allowance refusals = new Allowance(100, Duration.ofMinutes(10));
    private final AuditBacklog backlog;
    private final Clock clock;

    Auditor(AuditBacklog backlog, Clock clock) {
        this.backlog = backlog;
        this.clock = clock;
    }

    /** For a call that was not let in. The project that it names may not exist. */
    void turnedAway(ApiMethod method, Call call, Message request, Throwable failure) {
        String project = Requests.field(request, "project");
        boolean denied = !Access.allows(call.caller(), method.permission(), project);
        // A stranger's attempt goes to the platform's trail, so that nobody can write to a project's from outside.
        boolean inside = call.caller().projectRoles().containsKey(project);
        Kind kind = isChange(method, request) ? Kind.SERVICES_CHANGE : Kind.READ;
        record(kind, call, request, reason(failure), denied, inside);
    }

    /** For a call that was let in, and passed on. */
    void failed(ApiMethod method, Call call, Message request, Throwable failure) {
        if (!isRecordedHere(method)) {
            Kind kind = isChange(method, request) ? Kind.SERVICES_CHANGE : Kind.READ;
            Reason reason = reason(failure);
            record(kind, call, request, reason, reason == Reason.PERMISSION_DENIED, true);
        }
    }

    /** A change that no service records runs to its end even if its caller hangs up, or hanging up would keep it out of the trail. */
    Uni<Message> witness(ApiMethod method, Call call, Message request, Supplier<Uni<? extends Message>> answering) {
        Uni<Message> answer = Uni.createFrom().deferred(answering);
        if (!isRecordedHere(method)) {
            return answer;
        }
        Uni<Message> recorded = answer.invoke(reply -> backlog.add(done(method, call, request, reply)))
                .onFailure()
                .invoke(failure -> record(Kind.CHANGE_RECORDED_HERE, call, request, reason(failure), false, true));
        return Uni.createFrom().emitter(emitter -> recorded.subscribe().with(emitter::complete, emitter::fail));
    }

    /**
     * Only a create heeds its idempotency key here. Its repeat has the same reply, and so gets the same id, which
     * event-service has seen before. An account that is made afresh with an old key has another secret.
     */
    private AuditRecord done(ApiMethod method, Call call, Message request, Message reply) {
        AuditRecord record = AuditRecords.done(call, request, reply, clock.instant());
        if (reply instanceof EnrolResponse machine) {
            return record.toBuilder()
                    .setId("enrolment-" + machine.getMachineId())
                    .build();
        }
        return call.idempotencyKey()
                .filter(key -> method.http().hasPost())
                .map(key ->
                        String.join("\n", call.caller().id(), call.method(), key, Secrets.digest(reply.toByteArray())))
                .map(same -> UUID.nameUUIDFromBytes(same.getBytes(StandardCharsets.UTF_8)))
                .map(id -> record.toBuilder().setId(id.toString()).build())
                .orElse(record);
    }

    private void record(Kind kind, Call call, Message request, Reason reason, boolean denied, boolean inside) {
        if (call.caller().equals(Caller.ANONYMOUS) || AuditRecords.onlyValidates(request)) {
            return;
        }
        AuditPolicy.ofFailure(kind, reason, denied).ifPresent(outcome -> {
            Instant now = clock.instant();
            // Counted apart, so that a script's mistakes do not hide what its user was denied.
            if (outcome == Outcome.REFUSED && !refusals.take(call.caller().id() + "/" + denied, now)) {
                backlog.countOverAllowance();
                return;
            }
            AuditRecord record = AuditRecords.notDone(call, request, outcome, reason, now);
            backlog.add(inside ? record : AuditRecords.outsideProject(record));
        });
    }

    /** Changes in Keycloak and enrolments do not pass through a service's {@code Idempotency}. */
    private static boolean isRecordedHere(ApiMethod method) {
        return method.changesSomething()
                && (method.owner() == Owner.GATEWAY || method.reply() instanceof EnrolResponse);
    }

    private static boolean isChange(ApiMethod method, Message request) {
        return (method.changesSomething() || method.tunnels()) && !(request instanceof QuotePoolRequest);
    }

    private static Reason reason(Throwable failure) {
        return Refusal.in(failure).map(Refusal::reason).orElse(Reason.INTERNAL);
    }
}
