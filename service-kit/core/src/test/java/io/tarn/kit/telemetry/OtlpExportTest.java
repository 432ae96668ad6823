package io.tarn.kit.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.trace.v1.Span;
import io.tarn.kit.api.Trace;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OtlpExportTest {
    private final List<Span> spans = new CopyOnWriteArrayList<>();
    private final CompletableFuture<String> metrics = new CompletableFuture<>();
    private final Set<String> keys = ConcurrentHashMap.newKeySet();
    private final CompositeMeterRegistry meters = new CompositeMeterRegistry();
    private HttpServer receiver;

    @BeforeEach
    void listen() throws IOException {
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", exchange -> {
            byte[] body = exchange.getRequestBody().readAllBytes();
            keys.add(String.valueOf(exchange.getRequestHeaders().getFirst("X-Key")));
            if (exchange.getRequestURI().getPath().equals("/v1/traces")) {
                ExportTraceServiceRequest.parseFrom(body).getResourceSpansList().stream()
                        .flatMap(resource -> resource.getScopeSpansList().stream())
                        .forEach(scope -> spans.addAll(scope.getSpansList()));
            } else if (exchange.getRequestURI().getPath().equals("/v1/metrics")) {
                metrics.complete(ExportMetricsServiceRequest.parseFrom(body).toString());
            }
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        receiver.start();
    }

    @AfterEach
    void stop() {
        receiver.stop(0);
    }

    @Test
    void laterWorkIsUnderTheFirstSpanThoughOnlyTheTracesIdWasKept() {
        Trace trace = Trace.start();
        try (OtlpExport export = export("1")) {
            export.call("tarn.v1.JobService/SubmitJob", "UNAVAILABLE", trace, true, System.nanoTime() - 5_000_000);
            export.event("RunAssigned", "e", Trace.from(new Trace(trace.id()).traceparent()), System.nanoTime());
        }

        assertThat(spans).map(Span::getName).containsExactly("tarn.v1.JobService/SubmitJob", "process RunAssigned");
        assertThat(spans)
                .allMatch(span -> HexFormat.of()
                        .formatHex(span.getTraceId().toByteArray())
                        .equals(trace.id()));
        Span first = spans.get(0);
        assertThat(first.getParentSpanId()).isEmpty();
        assertThat(first.getEndTimeUnixNano() - first.getStartTimeUnixNano()).isGreaterThanOrEqualTo(5_000_000);
        assertThat(first.getStatus().getCode().name()).isEqualTo("STATUS_CODE_ERROR");
        assertThat(spans.get(1).getParentSpanId()).isEqualTo(first.getSpanId());
        assertThat(keys).containsExactly("a=b");
    }

    @Test
    void aCallersSpanIsTheParent() {
        Trace trace = Trace.from("00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01");
        try (OtlpExport export = export("1")) {
            export.call("m", "OK", trace, trace.isAtItsStart(), System.nanoTime());
        }

        assertThat(HexFormat.of().formatHex(spans.get(0).getParentSpanId().toByteArray()))
                .isEqualTo("00f067aa0ba902b7");
    }

    @Test
    void metricsGoEvenWhenNoTraceIsSampled() throws Exception {
        meters.counter("tarn.outbox.sent").increment();
        try (OtlpExport export = export("0")) {
            export.call("m", "OK", Trace.start(), true, System.nanoTime());

            assertThat(metrics.get(90, TimeUnit.SECONDS)).contains("tarn.outbox.sent", "job-service");
        }
        assertThat(spans).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "tarn.otlp.endpoint,         collector:4318, TARN_OTLP_ENDPOINT",
        "tarn.otlp.headers,          secret,         TARN_OTLP_HEADERS",
        "tarn.otlp.sample.ratio,     5,              TARN_OTLP_SAMPLE_RATIO",
        "tarn.otlp.metrics.interval, 0s,             TARN_OTLP_METRICS_INTERVAL"
    })
    void aBadSettingIsNamed(String name, String value, String variable) {
        Map<String, String> settings = new HashMap<>(Map.of("tarn.otlp.endpoint", "http://127.0.0.1:4318"));
        settings.put(name, value);

        assertThatThrownBy(() -> OtlpSettings.read(asked -> Optional.ofNullable(settings.get(asked))))
                .hasMessageStartingWith(variable);
    }

    private OtlpExport export(String ratio) {
        Map<String, String> settings = Map.of(
                "tarn.otlp.endpoint",
                "http://127.0.0.1:" + receiver.getAddress().getPort() + "/",
                "tarn.otlp.headers",
                "X-Key=a=b",
                "tarn.otlp.sample.ratio",
                ratio,
                "tarn.otlp.metrics.interval",
                "1s");
        return new OtlpExport(
                OtlpSettings.read(name -> Optional.ofNullable(settings.get(name)))
                        .orElseThrow(),
                "job-service",
                meters,
                Clock.systemUTC());
    }
}
