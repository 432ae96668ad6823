package io.tarn.kit.events;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.google.protobuf.Message;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.DeadLetter;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Trace;
import io.tarn.kit.store.Chores;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Transaction;
import io.tarn.kit.telemetry.Spans;
import jakarta.enterprise.context.ApplicationScoped;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.jboss.logging.Logger;

/**
 * Hands each batch from Kafka to the service's {@link EventReader}, less the events that it has had before, and records
 * their ids in the same transaction. A record that can never be read becomes a dead letter. Any other failure is
 * tried again until it passes, since skipping a fact would leave this service wrong for good.
 */
@ApplicationScoped
class Inbox {
    private static final Logger LOG = Logger.getLogger(Inbox.class);

    private final Database database;
    private final Broker broker;
    private final EventReader reader;
    private final Map<String, Message> wanted;
    private final String service;
    private final Spans spans;
    private final Clock clock;
    private final Counter applied;
    private final Counter repeats;
    private final Counter deadLetters;
    private final Counter failures;
    private volatile boolean stuck;

    Inbox(
            Database database,
            Broker broker,
            EventReader reader,
            KafkaSettings settings,
            Chores chores,
            MeterRegistry metrics,
            Spans spans,
            Clock clock,
            @ConfigProperty(name = "quarkus.application.name") String service) {
        this.database = database;
        this.broker = broker;
        this.reader = reader;
        this.service = service;
        this.spans = spans;
        this.clock = clock;
        this.wanted = reader.reads().stream()
                .collect(toMap(payload -> payload.getDescriptorForType().getFullName(), payload -> payload));
        this.applied = metrics.counter("tarn.inbox.applied");
        this.repeats = metrics.counter("tarn.inbox.repeats");
        this.deadLetters = metrics.counter("tarn.inbox.dead.letters");
        this.failures = metrics.counter("tarn.inbox.failures");
        // An id is kept for as long as its event could be read again.
        chores.forget("inbox", "receive_time", settings.retention().multipliedBy(2));
    }

    boolean isStuck() {
        return stuck;
    }

    @Incoming("inbox")
    Uni<Void> receive(ConsumerRecords<String, byte[]> records) {
        Batch batch = new Batch();
        List<DeadLetter> unreadable = new ArrayList<>();
        List<ProducerRecord<String, byte[]>> copies = new ArrayList<>();
        for (ConsumerRecord<String, byte[]> record : records) {
            try {
                Envelope.open(record, wanted).ifPresent(event -> batch.add(record, event));
            } catch (IllegalArgumentException e) {
                String problem = String.valueOf(e.getMessage());
                unreadable.add(DeadLetterRows.of(record, service, problem, clock.instant()));
                copies.add(deadLetter(record, problem));
            }
        }
        return persistently(broker.send(copies))
                .chain(() -> batch.events.isEmpty() && unreadable.isEmpty()
                        ? Uni.createFrom().voidItem()
                        : persistently(database.transact(transaction -> unreadable.isEmpty()
                                ? applyNew(transaction, batch)
                                : Transaction.each(unreadable, letter -> DeadLetterRows.store(transaction, letter))
                                        .chain(() -> applyNew(transaction, batch)))));
    }

    /** Applies a record that was set aside, unless its event has been applied since. */
    Uni<Void> replay(Transaction transaction, ConsumerRecord<String, byte[]> record) {
        Batch batch = new Batch();
        try {
            Envelope.open(record, wanted).ifPresent(event -> batch.add(record, event));
        } catch (IllegalArgumentException e) {
            throw new Refusal(
                    Reason.DEAD_LETTER_UNREADABLE,
                    "It still cannot be read: " + Refusal.quote(String.valueOf(e.getMessage()))
                            + ". Replay it with mended data or after an upgrade, or discard it.");
        }
        return applyNew(transaction, batch);
    }

    private static final class Batch {
        final Map<String, Event<?>> events = new LinkedHashMap<>();
        /** The last record of each topic and key. */
        final Map<List<String>, ConsumerRecord<String, byte[]>> latest = new LinkedHashMap<>();

        void add(ConsumerRecord<String, byte[]> record, Event<?> event) {
            events.putIfAbsent(event.id(), event);
            latest.put(List.of(record.topic(), event.key()), record);
        }
    }

    private Uni<Void> applyNew(Transaction transaction, Batch batch) {
        Map<String, Event<?>> events = batch.events;
        long begun = System.nanoTime();
        return transaction
                .select(
                        "with " + DeadLetterRows.MARK_OVERTAKEN
                                + " insert into inbox (id, receive_time) select unnest($1::text[]), $2 on conflict do nothing returning id",
                        events.keySet().toArray(String[]::new),
                        transaction.now().atOffset(ZoneOffset.UTC),
                        batch.latest.values().stream()
                                .map(DeadLetterRows::stream)
                                .toArray(String[]::new),
                        batch.latest.values().stream()
                                .map(ConsumerRecord::offset)
                                .toArray(Long[]::new))
                .chain(rows -> {
                    Set<Object> unseen = rows.stream().map(row -> row[0]).collect(toSet());
                    List<Event<?>> fresh = events.values().stream()
                            .filter(event -> unseen.contains(event.id()))
                            .toList();
                    transaction.afterCommit(() -> {
                        applied.increment(fresh.size());
                        repeats.increment(events.size() - fresh.size());
                        log(fresh);
                        if (spans.areExported()) {
                            fresh.forEach(event -> spans.applied(
                                    event.payload().getDescriptorForType().getName(),
                                    event.id(),
                                    event.trace(),
                                    begun));
                        }
                    });
                    return reader.apply(transaction, fresh);
                });
    }

    /** A line for each trace: a job's events mostly come together. */
    private static void log(List<Event<?>> events) {
        Map<Trace, StringJoiner> lines = new LinkedHashMap<>();
        for (Event<?> event : events) {
            lines.computeIfAbsent(event.trace(), trace -> new StringJoiner(", ", "Applied ", ""))
                    .add(event.payload().getDescriptorForType().getName() + " " + event.id());
        }
        lines.forEach((trace, line) -> trace.log(() -> LOG.info(line.toString())));
    }

    private Uni<Void> persistently(Uni<Void> step) {
        return step.onItemOrFailure()
                .invoke((done, failure) -> {
                    stuck = failure != null;
                    if (failure != null) {
                        failures.increment();
                        LOG.error("Events could not be applied, and will be tried again", failure);
                    }
                })
                .onFailure()
                .retry()
                .withBackOff(Duration.ofMillis(100), Duration.ofSeconds(2))
                .indefinitely();
    }

    private ProducerRecord<String, byte[]> deadLetter(ConsumerRecord<String, byte[]> record, String problem) {
        String origin = record.topic() + "/" + record.partition() + "/" + record.offset();
        deadLetters.increment();
        LOG.errorf("Record %s goes to the dead-letter topic: %s", origin, Refusal.quote(problem));
        ProducerRecord<String, byte[]> letter = new ProducerRecord<>(
                broker.prefix() + Topics.DEAD_LETTERS, null, record.key(), record.value(), record.headers());
        Map.of("tarn_origin", origin, "tarn_reader", service, "tarn_problem", Refusal.quote(problem))
                .forEach((name, value) -> letter.headers().add(name, value.getBytes(StandardCharsets.UTF_8)));
        return letter;
    }
}
