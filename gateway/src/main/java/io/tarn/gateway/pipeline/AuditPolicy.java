package io.tarn.gateway.pipeline;

import io.tarn.api.v1.AuditRecord.Outcome;
import io.tarn.api.v1.Reason;
import io.tarn.kit.rules.Rule;
import java.util.Optional;

/** Which of a signed-in caller's failed calls go into the audit trail, and as what. */
@Rule
final class AuditPolicy {
    enum Kind {
        READ,
        /** The service records it if it takes effect, even if its reply is lost. */
        SERVICES_CHANGE,
        CHANGE_RECORDED_HERE
    }

    private AuditPolicy() {}

    /** {@code denied}: for want of a role, though a stranger to the project is told NOT_FOUND. */
    static Optional<Outcome> ofFailure(Kind kind, Reason reason, boolean denied) {
        if (denied) {
            return Optional.of(Outcome.REFUSED);
        }
        if (reason == Reason.UNAVAILABLE || reason == Reason.INTERNAL) {
            return kind == Kind.CHANGE_RECORDED_HERE ? Optional.of(Outcome.FAILED) : Optional.empty();
        }
        return kind == Kind.READ ? Optional.empty() : Optional.of(Outcome.REFUSED);
    }
}
