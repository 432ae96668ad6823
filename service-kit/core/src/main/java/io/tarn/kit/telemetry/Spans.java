package io.tarn.kit.telemetry;

import io.grpc.ForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.Status;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.Startup;
import io.tarn.kit.api.Trace;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Optional;
import org.eclipse.microprofile.config.Config;
import org.jspecify.annotations.Nullable;

/**
 * Tells an OpenTelemetry collector of work that has been done, if TARN_OTLP_ENDPOINT names one. Otherwise nothing of the SDK
 * is loaded. Each {@code begun} is a {@link System#nanoTime}, and an outcome is OK, CANCELLED or why the call failed.
 */
@Singleton
@Startup
public final class Spans {
    private final @Nullable OtlpExport export;

    Spans(Config config, MeterRegistry metrics, Clock clock) {
        Optional<OtlpSettings> settings = OtlpSettings.read(name -> config.getOptionalValue(name, String.class));
        export = settings.isEmpty()
                ? null
                : new OtlpExport(
                        settings.get(),
                        config.getValue("quarkus.application.name", String.class),
                        (CompositeMeterRegistry) metrics,
                        clock);
    }

    public boolean areExported() {
        return export != null;
    }

    /** A call to the gateway, which is its trace's first span unless the caller named one. */
    public void entered(String method, String outcome, Trace trace, long begun) {
        if (export != null) {
            export.call(method, outcome, trace, trace.isAtItsStart(), begun);
        }
    }

    /** The same call to a service, which gets a span when it is closed. */
    public <Q, R> ServerCall<Q, R> around(ServerCall<Q, R> call, Trace trace) {
        OtlpExport to = export;
        if (to == null) {
            return call;
        }
        long begun = System.nanoTime();
        return new ForwardingServerCall.SimpleForwardingServerCall<>(call) {
            @Override
            public void close(Status status, Metadata trailers) {
                super.close(status, trailers);
                to.call(
                        call.getMethodDescriptor().getFullMethodName(),
                        status.getCode().name(),
                        trace,
                        false,
                        begun);
            }
        };
    }

    public void applied(String type, String eventId, Trace trace, long begun) {
        if (export != null) {
            export.event(type, eventId, trace, begun);
        }
    }

    void stop(@Observes ShutdownEvent shutdown) {
        if (export != null) {
            export.close();
        }
    }
}
