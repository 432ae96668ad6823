package io.tarn.kit.telemetry;

import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.registry.otlp.OtlpConfig;
import io.micrometer.registry.otlp.OtlpMeterRegistry;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.IdGenerator;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import io.tarn.kit.api.Trace;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Sends spans and metrics by OTLP over HTTP, from threads of its own. What a collector does not take in time is dropped. */
final class OtlpExport implements AutoCloseable {
    private static final Set<String> FAULTS = Set.of("INTERNAL", "UNAVAILABLE", "UNKNOWN");
    private static final Duration LAST_SENDING = Duration.ofSeconds(3);
    private static final ThreadLocal<Trace> STARTING = new ThreadLocal<>();

    private final SdkTracerProvider provider;
    private final Tracer tracer;
    private final OtlpMeterRegistry meters;
    private final CompositeMeterRegistry allMeters;
    private final Clock clock;

    OtlpExport(OtlpSettings settings, String service, CompositeMeterRegistry allMeters, Clock clock) {
        this.allMeters = allMeters;
        this.clock = clock;
        Map<String, String> resource = Map.of(
                "service.name",
                service,
                "service.namespace",
                "tarn",
                "service.instance.id",
                UUID.randomUUID().toString());
        AttributesBuilder attributes = Attributes.builder();
        resource.forEach((name, value) -> attributes.put(name, value));
        provider = SdkTracerProvider.builder()
                .setResource(Resource.getDefault().merge(Resource.create(attributes.build())))
                // By the trace's id alone, so that every process keeps the same traces.
                .setSampler(Sampler.traceIdRatioBased(settings.sampleRatio()))
                .setIdGenerator(new GivenIds())
                .addSpanProcessor(BatchSpanProcessor.builder(OtlpHttpSpanExporter.builder()
                                .setEndpoint(settings.endpoint() + "/v1/traces")
                                .setHeaders(settings::headers)
                                .build())
                        .setScheduleDelay(Duration.ofSeconds(1))
                        .build())
                .build();
        tracer = provider.get("io.tarn");
        meters = new OtlpMeterRegistry(
                new MeterSettings(settings, resource), io.micrometer.core.instrument.Clock.SYSTEM);
        allMeters.add(meters);
    }

    void call(String method, String outcome, Trace trace, boolean first, long begun) {
        SpanBuilder builder = tracer.spanBuilder(method)
                .setSpanKind(SpanKind.SERVER)
                .setAttribute("rpc.method", method)
                .setAttribute("tarn.outcome", outcome);
        if (first) {
            STARTING.set(trace);
        }
        try {
            record(first ? builder.setNoParent() : builder.setParent(under(trace)), begun, FAULTS.contains(outcome));
        } finally {
            STARTING.remove();
        }
    }

    void event(String type, String eventId, Trace trace, long begun) {
        record(
                tracer.spanBuilder("process " + type)
                        .setSpanKind(SpanKind.CONSUMER)
                        .setAttribute("messaging.system", "kafka")
                        .setAttribute("messaging.message.id", eventId)
                        .setParent(under(trace)),
                begun,
                false);
    }

    private void record(SpanBuilder builder, long begun, boolean fault) {
        Instant now = clock.instant();
        builder.setStartTimestamp(now.minusNanos(System.nanoTime() - begun))
                .startSpan()
                .setStatus(fault ? StatusCode.ERROR : StatusCode.UNSET)
                .end(now);
    }

    private static Context under(Trace trace) {
        return Context.root()
                .with(Span.wrap(SpanContext.createFromRemoteParent(
                        trace.id(), trace.span(), TraceFlags.getSampled(), TraceState.getDefault())));
    }

    @Override
    public void close() {
        provider.shutdown().join(LAST_SENDING.toMillis(), TimeUnit.MILLISECONDS);
        allMeters.remove(meters);
        meters.stop();
    }

    /** A trace's first span must have the ids that Tarn has already handed on. The SDK takes them in no other way. */
    private static final class GivenIds implements IdGenerator {
        @Override
        public String generateTraceId() {
            Trace given = STARTING.get();
            return given == null ? IdGenerator.random().generateTraceId() : given.id();
        }

        @Override
        public String generateSpanId() {
            Trace given = STARTING.get();
            return given == null ? IdGenerator.random().generateSpanId() : given.span();
        }
    }

    private record MeterSettings(OtlpSettings settings, Map<String, String> resourceAttributes) implements OtlpConfig {
        @Override
        public @Nullable String get(String key) {
            return null;
        }

        @Override
        public String url() {
            return settings.endpoint() + "/v1/metrics";
        }

        @Override
        public Duration step() {
            return settings.metricsInterval();
        }

        @Override
        public Map<String, String> headers() {
            return settings.headers();
        }

        @Override
        public TimeUnit baseTimeUnit() {
            return TimeUnit.SECONDS;
        }
    }
}
