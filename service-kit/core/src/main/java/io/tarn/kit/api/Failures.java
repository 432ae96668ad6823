package io.tarn.kit.api;

import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import org.jboss.logging.Logger;

/** Turns whatever went wrong into what the caller is told. */
public final class Failures {
    private static final Logger LOG = Logger.getLogger(Failures.class);

    private Failures() {}

    /** A refusal stays itself. Anything else is a fault of Tarn's: it is logged, and the caller gets only its trace id. */
    public static Refusal explain(Throwable failure, String method, Trace trace) {
        return Refusal.in(failure).orElseGet(() -> {
            trace.log(() -> LOG.errorf(failure, "%s failed", method));
            return new Refusal(Reason.INTERNAL, "Tarn failed. Its logs have the cause under trace " + trace.id() + ".")
                    .with("traceId", trace.id());
        });
    }
}
