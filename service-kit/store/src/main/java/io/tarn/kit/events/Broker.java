package io.tarn.kit.events;

import io.smallrye.common.annotation.Identifier;
import io.smallrye.mutiny.Uni;
import io.tarn.kit.store.Transaction;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** The way out to Kafka. Facts that come from a transaction go by {@link Transaction#raise}, not through here. */
@Singleton
public final class Broker {
    /** A job's command and environment, at their limit and with every character escaped. */
    private static final int LARGEST_RECORD = 8 << 20;
    /** Jobs decide how much they print, and must not be able to fill the broker's disk. */
    private static final long LOG_BYTES_A_PARTITION = 1L << 30;
    /** Readings that have waited for longer than a reader would take them are of no use. */
    private static final Duration USAGE_RETENTION = Duration.ofHours(6);

    private static final long USAGE_BYTES_A_PARTITION = 512L << 20;

    private final Map<String, Object> connection;
    private final KafkaSettings settings;
    private final String prefix;
    private final String service;
    private final KafkaProducer<String, byte[]> producer;
    /** The producer blocks while it has no metadata or no room, so event loops hand their records to this thread. */
    private final ExecutorService sender = Executors.newSingleThreadExecutor();

    Broker(
            @Identifier("default-kafka-broker") Map<String, Object> connection,
            KafkaSettings settings,
            @ConfigProperty(name = "quarkus.application.name") String service) {
        this.connection = connection;
        this.settings = settings;
        this.prefix = settings.prefix().orElse("");
        this.service = service;
        Map<String, Object> config = only(ProducerConfig.configNames());
        config.put(ProducerConfig.LINGER_MS_CONFIG, 1);
        config.put(ProducerConfig.BATCH_SIZE_CONFIG, 128 << 10);
        config.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, LARGEST_RECORD);
        // A record that expired could be overtaken by a later one with its key.
        config.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, Integer.MAX_VALUE);
        this.producer = new KafkaProducer<>(config, new StringSerializer(), new ByteArraySerializer());
    }

    /** Sends events that their source sends again until this succeeds. Waits for as long as Kafka is down. */
    public Uni<Void> publish(List<? extends Event<?>> events) {
        return send(events.stream().map(Envelope::of).map(this::toRecord).toList());
    }

    ProducerRecord<String, byte[]> toRecord(Envelope envelope) {
        return envelope.toRecord(prefix, service);
    }

    String prefix() {
        return prefix;
    }

    Uni<Void> send(List<ProducerRecord<String, byte[]>> records) {
        if (records.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        return Uni.createFrom().completionStage(() -> sendInOrder(records)).runSubscriptionOn(sender);
    }

    /** May block. Sends nothing after a record that the producer would not take. */
    CompletableFuture<Void> sendInOrder(List<ProducerRecord<String, byte[]>> records) {
        List<CompletableFuture<RecordMetadata>> sent = new ArrayList<>();
        for (ProducerRecord<String, byte[]> record : records) {
            CompletableFuture<RecordMetadata> acknowledged = new CompletableFuture<>();
            sent.add(acknowledged);
            var unused = producer.send(record, (metadata, failure) -> {
                if (failure == null) {
                    acknowledged.complete(metadata);
                } else {
                    acknowledged.completeExceptionally(failure);
                }
            });
            if (acknowledged.isCompletedExceptionally()) {
                break;
            }
        }
        return CompletableFuture.allOf(sent.toArray(CompletableFuture[]::new));
    }

    /** Blocks. Topics that exist are left as they are. */
    void createTopics() throws InterruptedException, ExecutionException {

        try (Admin admin = Admin.create(only(AdminClientConfig.configNames()))) {
            Set<String> existing = admin.listTopics().names().get();
            List<NewTopic> missing = Topics.all().stream()
                    .filter(topic -> !existing.contains(prefix + topic))
                    .map(topic -> new NewTopic(prefix + topic, Optional.of(settings.partitions()), Optional.empty())
                            .configs(configOf(topic)))
                    .toList();
            for (KafkaFuture<Void> created :
                    admin.createTopics(missing).values().values()) {
                try {
                    created.get();
                } catch (ExecutionException e) {
                    if (!(e.getCause() instanceof TopicExistsException)) {
                        throw e;
                    }
                }
            }
        }
    }

    private Map<String, String> configOf(String topic) {
        Map<String, String> config = new HashMap<>();
        config.put(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(LARGEST_RECORD));
        config.put(
                TopicConfig.RETENTION_MS_CONFIG,
                Long.toString(settings.retention().toMillis()));
        if (topic.equals(Topics.LOGS)) {
            config.put(TopicConfig.RETENTION_BYTES_CONFIG, Long.toString(LOG_BYTES_A_PARTITION));
            config.put(TopicConfig.SEGMENT_BYTES_CONFIG, Long.toString(LOG_BYTES_A_PARTITION / 8));
        }
        if (topic.equals(Topics.USAGE)) {
            config.put(TopicConfig.RETENTION_MS_CONFIG, Long.toString(USAGE_RETENTION.toMillis()));
            config.put(TopicConfig.SEGMENT_MS_CONFIG, Long.toString(USAGE_RETENTION.toMillis() / 6));
            config.put(TopicConfig.RETENTION_BYTES_CONFIG, Long.toString(USAGE_BYTES_A_PARTITION));
            config.put(TopicConfig.SEGMENT_BYTES_CONFIG, Long.toString(USAGE_BYTES_A_PARTITION / 8));
        }
        return config;
    }

    Map<String, Object> only(Set<String> names) {
        Map<String, Object> config = new HashMap<>(connection);
        config.keySet().retainAll(names);
        return config;
    }

    @PreDestroy
    void close() {
        sender.shutdownNow();
        producer.close(Duration.ZERO);
    }
}
