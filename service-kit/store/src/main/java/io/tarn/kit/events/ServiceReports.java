package io.tarn.kit.events;

import com.google.protobuf.util.Durations;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.Startup;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.tarn.api.v1.ServiceReport;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Database;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** What waits in this service, for {@code tarn doctor} and as metrics. Nothing is measured until one of them asks. */
@Singleton
@Startup
final class ServiceReports {
    private static final String WAITING = """
            select (select count(*) from outbox), (select time from outbox order by position limit 1),
                (select count(*) from dead_letter where state = 'WAITING'), clock_timestamp()""";
    private static final Duration PATIENCE = Duration.ofSeconds(6);
    /** Long enough for one scrape's gauges to share a report. */
    private static final Duration KEPT = Duration.ofSeconds(2);

    private final Database database;
    private final ConsumerLag lag;
    private final Inbox inbox;
    private final Instance<SkewedMachines> machines;
    private final Clock clock;
    private final String service;
    private Optional<ServiceReport> scraped = Optional.empty();
    private long scrapedUntilNanos = System.nanoTime();

    ServiceReports(
            Database database,
            ConsumerLag lag,
            Inbox inbox,
            Instance<SkewedMachines> machines,
            Clock clock,
            MeterRegistry metrics,
            @ConfigProperty(name = "quarkus.application.name") String service) {
        this.database = database;
        this.lag = lag;
        this.inbox = inbox;
        this.machines = machines;
        this.clock = clock;
        this.service = service;
        gauge(metrics, "tarn.outbox.waiting", ServiceReport::getOutboxEvents);
        gauge(
                metrics,
                "tarn.outbox.age.seconds",
                report -> report.getOutboxAge().getSeconds());
        gauge(metrics, "tarn.inbox.lag.records", report -> ifKafkaAnswers(report, report.getLagRecords()));
        gauge(metrics, "tarn.inbox.overdue.records", report -> ifKafkaAnswers(report, report.getOverdueRecords()));
        gauge(metrics, "tarn.kafka.up", report -> report.getKafkaProblem().isEmpty() ? 1 : 0);
        gauge(metrics, "tarn.dead.letters.waiting", ServiceReport::getDeadLetters);
        gauge(metrics, "tarn.database.skew.seconds", report -> Durations.toSecondsAsDouble(report.getDatabaseSkew()));
        if (machines.isResolvable()) {
            gauge(metrics, "tarn.machines.skewed", ServiceReport::getSkewedMachinesCount);
        }
        Gauge.builder("tarn.database.up", () -> forScrape().isPresent() ? 1 : 0).register(metrics);
    }

    Uni<ServiceReport> report() {
        return Uni.createFrom()
                .item(lag::measure)
                .runSubscriptionOn(Infrastructure.getDefaultWorkerPool())
                .map(ofKafka -> ofKafka.toBuilder().setService(service).setInboxStuck(inbox.isStuck()))
                .call(report -> machines.isResolvable()
                        ? machines.get().list().invoke(report::addAllSkewedMachines)
                        : Uni.createFrom().voidItem())
                .chain(report -> database.transact(
                        transaction -> transaction.select(WAITING).map(rows -> withDatabase(report, rows.get(0)))));
    }

    private ServiceReport withDatabase(ServiceReport.Builder report, Object[] row) {
        Instant now = clock.instant();
        if (row[1] instanceof OffsetDateTime oldest) {
            report.setOutboxAge(Durations.fromMillis(
                    Math.max(0, Duration.between(oldest.toInstant(), now).toMillis())));
        }
        return report.setTime(Times.toProto(now))
                .setOutboxEvents((Long) row[0])
                .setDeadLetters((Long) row[2])
                .setDatabaseSkew(Durations.fromMillis(Duration.between(now, ((OffsetDateTime) row[3]).toInstant())
                        .toMillis()))
                .build();
    }

    private void gauge(MeterRegistry metrics, String name, ToDoubleFunction<ServiceReport> value) {
        Gauge.builder(name, () -> forScrape().map(value::applyAsDouble).orElse(Double.NaN))
                .register(metrics);
    }

    private static double ifKafkaAnswers(ServiceReport report, long value) {
        return report.getKafkaProblem().isEmpty() ? (double) value : Double.NaN;
    }

    /** Blocks. Empty if the database does not answer. */
    private synchronized Optional<ServiceReport> forScrape() {
        if (System.nanoTime() - scrapedUntilNanos >= 0) {
            scraped = report().ifNoItem()
                    .after(PATIENCE)
                    .fail()
                    .onFailure()
                    .recoverWithNull()
                    .await()
                    .asOptional()
                    .indefinitely();
            scrapedUntilNanos = System.nanoTime() + KEPT.toNanos();
        }
        return scraped;
    }
}
