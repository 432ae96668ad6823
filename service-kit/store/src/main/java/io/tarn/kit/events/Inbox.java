package io.tarn.kit.events;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.google.protobuf.Message;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.smallrye.mutiny.Uni;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Trace;
import io.tarn.kit.store.Chores;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Transaction;
import jakarta.enterprise.context.ApplicationScoped;
import java.nio.charset.StandardCharsets;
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
 * their ids in the same transaction. A record that can never be read goes to the dead-letter topic. Any other failure is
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
            @ConfigProperty(name = "quarkus.application.name") String service) {
        this.database = database;
        this.broker = broker;
        this.reader = reader;
        this.service = service;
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
        Map<String, Event<?>> events = new LinkedHashMap<>();
        List<ProducerRecord<String, byte[]>> unreadable = new ArrayList<>();
        for (ConsumerRecord<String, byte[]> record : records) {
            try {
                Envelope.open(record, wanted).ifPresent(event -> events.putIfAbsent(event.id(), event));
            } catch (IllegalArgumentException e) {
                unreadable.add(deadLetter(record, String.valueOf(e.getMessage())));
            }
        }
        return persistently(broker.send(unreadable))
                .chain(() -> events.isEmpty()
                        ? Uni.createFrom().voidItem()
                        : persistently(database.transact(transaction -> applyNew(transaction, events))));
    }

    private Uni<Void> applyNew(Transaction transaction, Map<String, Event<?>> events) {
        return transaction
                .select(
                        "insert into inbox (id, receive_time) select unnest($1::text[]), $2 on conflict do nothing returning id",
                        events.keySet().toArray(String[]::new),
                        transaction.now().atOffset(ZoneOffset.UTC))
                .chain(rows -> {
                    Set<Object> unseen = rows.stream().map(row -> row[0]).collect(toSet());
                    List<Event<?>> fresh = events.values().stream()
                            .filter(event -> unseen.contains(event.id()))
                            .toList();
                    transaction.afterCommit(() -> {
                        applied.increment(fresh.size());
                        repeats.increment(events.size() - fresh.size());
                        log(fresh);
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
