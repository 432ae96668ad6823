package io.tarn.gateway.pipeline;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.tarn.api.v1.AuditRecord;
import io.tarn.gateway.api.ApiMethod;
import io.tarn.gateway.forwarding.CallHeaders;
import io.tarn.gateway.forwarding.Services;
import io.tarn.gateway.identity.GatewayToken;
import io.tarn.gateway.identity.KeycloakWork;
import io.tarn.internal.v1.AuditIntakeServiceGrpc;
import io.tarn.internal.v1.RecordAuditRequest;
import io.tarn.kit.api.Trace;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import org.jboss.logging.Logger;

/**
 * The gateway's audit records, held in memory until event-service has them. Refusals may fill only half of it, which
 * leaves room for changes. Safe for use by several threads.
 */
@Singleton
final class AuditBacklog {
    private static final Logger LOG = Logger.getLogger(AuditBacklog.class);
    private static final ApiMethod RECORD = ApiMethod.of(AuditIntakeServiceGrpc.getRecordAuditMethod());
    private static final int MOST_BYTES = 4 << 20;
    private static final int LARGEST_BATCH = 100;
    private static final Duration GATHERING = Duration.ofMillis(50);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);

    private final Vertx vertx;
    private final Services services;
    private final GatewayToken token;
    private final KeycloakWork keycloak;
    private final Counter overAllowance;
    private final Counter overflow;
    /** A batch stays at the head until it is stored. Something is sending exactly while this is not empty. */
    private final Queue<AuditRecord> waiting = new ArrayDeque<>();

    private int bytes;

    AuditBacklog(Vertx vertx, Services services, GatewayToken token, KeycloakWork keycloak, MeterRegistry metrics) {
        this.vertx = vertx;
        this.services = services;
        this.token = token;
        this.keycloak = keycloak;
        this.overAllowance = metrics.counter("tarn.audit.dropped", "cause", "allowance");
        this.overflow = metrics.counter("tarn.audit.dropped", "cause", "backlog");
        metrics.gauge("tarn.audit.waiting", this, AuditBacklog::size);
    }

    synchronized void add(AuditRecord record) {
        int room = record.getOutcome() == AuditRecord.Outcome.REFUSED ? MOST_BYTES / 2 : MOST_BYTES;
        if (bytes + record.getSerializedSize() > room) {
            overflow.increment();
            return;
        }
        if (waiting.isEmpty()) {
            sendAfter(GATHERING);
        }
        waiting.add(record);
        bytes += record.getSerializedSize();
    }

    void countOverAllowance() {
        overAllowance.increment();
    }

    private synchronized int size() {
        return waiting.size();
    }

    private synchronized List<AuditRecord> head() {
        return waiting.stream().limit(LARGEST_BATCH).toList();
    }

    private synchronized void stored(int count) {
        for (int i = 0; i < count; i++) {
            bytes -= waiting.remove().getSerializedSize();
        }
        if (!waiting.isEmpty()) {
            sendAfter(GATHERING);
        }
    }

    private void sendAfter(Duration pause) {
        vertx.setTimer(pause.toMillis(), fired -> send());
    }

    private void send() {
        RecordAuditRequest batch =
                RecordAuditRequest.newBuilder().addAllRecords(head()).build();
        keycloak.run(token::authorization)
                .map(bearer -> new CallHeaders(Trace.start(), Optional.of(bearer), Optional.empty(), Optional.empty()))
                .chain(headers -> services.call(RECORD, headers, batch, Services.DEADLINE))
                .subscribe()
                .with(reply -> stored(batch.getRecordsCount()), failure -> {
                    LOG.debugf("Audit records wait: %s", failure.getMessage());
                    sendAfter(PAUSE_AFTER_FAILURE);
                });
    }
}
