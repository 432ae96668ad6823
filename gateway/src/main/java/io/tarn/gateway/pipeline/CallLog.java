package io.tarn.gateway.pipeline;

import com.google.protobuf.Message;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter.MeterProvider;
import io.micrometer.core.instrument.MeterRegistry;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.gateway.api.ApiMethod;
import io.tarn.kit.access.Caller;
import io.tarn.kit.api.Requests;
import io.tarn.kit.api.Trace;
import io.tarn.kit.telemetry.Spans;
import jakarta.inject.Singleton;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Counts every call, and logs those that change something or are refused. A refusal's words can quote a body, so only
 * its reason is logged.
 */
@Singleton
public final class CallLog {
    private static final Logger LOG = Logger.getLogger(CallLog.class);

    private final MeterProvider<Counter> calls;
    private final Spans spans;

    CallLog(MeterRegistry registry, Spans spans) {
        this.spans = spans;
        this.calls = Counter.builder("tarn.gateway.calls")
                .description("Calls that have ended, by method and by OK, CANCELLED or the refusal's reason")
                .withRegistry(registry);
    }

    Entry start(ApiMethod method, Trace trace) {
        return new Entry(method, trace);
    }

    /** For a call whose session gave it no token. */
    public void unidentified(ApiMethod method, Trace trace, Throwable failure) {
        start(method, trace).end(failure, false);
    }

    /** For a request that names no method. */
    public void unrouted(String path, Trace trace, Reason reason) {
        calls.withTags("method", "unknown", "outcome", reason.name()).increment();
        trace.log(() -> LOG.infof("%s: %s", Refusal.quote(path), reason));
    }

    /** Filled in as the call gets further. */
    final class Entry {
        private final ApiMethod method;
        private final Trace trace;
        private final long begun = System.nanoTime();
        private Caller caller = Caller.ANONYMOUS;
        private String project = "";

        private Entry(ApiMethod method, Trace trace) {
            this.method = method;
            this.trace = trace;
        }

        void by(Caller verified) {
            caller = verified;
        }

        void about(Message request) {
            project = Requests.field(request, "project");
        }

        void end(@Nullable Throwable failure, boolean cancelled) {
            String outcome = failure == null
                    ? (cancelled ? "CANCELLED" : "OK")
                    : Refusal.in(failure)
                            .map(Refusal::reason)
                            .orElse(Reason.INTERNAL)
                            .name();
            calls.withTags("method", method.name(), "outcome", outcome).increment();
            spans.entered(method.name(), outcome, trace, begun);
            // A line for each call of a flood would push every other out of the log.
            if ((failure != null || method.changesSomething()) && !outcome.equals(Reason.RATE_LIMITED.name())) {
                String where = project.isEmpty() ? "" : " in project " + Refusal.quote(project);
                trace.log(() -> LOG.info(method.name() + " by " + caller.name() + where + ": " + outcome));
            }
        }
    }
}
