package io.tarn.kit.events;

import com.google.protobuf.Message;
import io.quarkus.runtime.ShutdownEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jboss.logging.Logger;

/**
 * Reads a topic of events that may be lost, on a thread of its own. It has no part in the inbox or in readiness. Every
 * replica reads the whole topic, and after a restart or a failure some events come again.
 */
@Singleton
public final class TelemetryReader {
    private static final Logger LOG = Logger.getLogger(TelemetryReader.class);
    private static final Duration PAUSE = Duration.ofSeconds(2);

    private final Broker broker;
    private final Relay relay;
    private final String service;
    private volatile boolean stopping;

    TelemetryReader(Broker broker, Relay relay, @ConfigProperty(name = "quarkus.application.name") String service) {
        this.broker = broker;
        this.relay = relay;
        this.service = service;
    }

    public interface Taker<T> {
        /** May block. It is given an empty batch when there is nothing to read. If it throws, the batch comes again. */
        void take(List<T> batch);

        /** Records that cannot be read, or that Kafka had deleted before their turn. */
        void lost(long count);
    }

    public <T extends Message> void follow(T prototype, Taker<T> taker) {
        Thread thread = new Thread(() -> run(prototype, taker), "telemetry-reader");
        thread.setDaemon(true);
        thread.start();
    }

    void stop(@Observes ShutdownEvent shutdown) {
        stopping = true;
    }

    private <T extends Message> void run(T prototype, Taker<T> taker) {
        Map<String, Object> config = broker.only(ConsumerConfig.configNames());
        config.put(ConsumerConfig.GROUP_ID_CONFIG, broker.prefix() + "tarn." + service + ".telemetry");
        config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        config.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 1 << 20);
        config.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 200);
        try {
            while (!stopping) {
                if (!relay.topicsExist()) {
                    Thread.sleep(100);
                    continue;
                }
                try (var consumer =
                        new KafkaConsumer<>(config, new StringDeserializer(), new ByteArrayDeserializer())) {
                    read(consumer, prototype, taker);
                } catch (RuntimeException e) {
                    if (!stopping) {
                        LOG.warnf("Telemetry waits in Kafka: %s", e.toString());
                        Thread.sleep(PAUSE.toMillis());
                    }
                }
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    private <T extends Message> void read(KafkaConsumer<String, byte[]> consumer, T prototype, Taker<T> taker) {
        String topic = broker.prefix() + Topics.of(prototype.getDescriptorForType());
        Set<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .collect(Collectors.toSet());
        consumer.assign(partitions);
        Map<Integer, Long> expected = new HashMap<>();
        consumer.committed(partitions).forEach((partition, committed) -> {
            if (committed != null) {
                expected.put(partition.partition(), committed.offset());
            }
        });
        Map<String, Message> wanted = Map.of(prototype.getDescriptorForType().getFullName(), prototype);
        @SuppressWarnings("unchecked")
        Class<T> type = (Class<T>) prototype.getClass();
        while (!stopping) {
            ConsumerRecords<String, byte[]> records = consumer.poll(PAUSE);
            List<T> batch = new ArrayList<>();
            long lost = 0;
            for (ConsumerRecord<String, byte[]> record : records) {
                lost += Math.max(0, record.offset() - expected.getOrDefault(record.partition(), record.offset()));
                expected.put(record.partition(), record.offset() + 1);
                try {
                    Envelope.open(record, wanted).ifPresent(event -> batch.add(type.cast(event.payload())));
                } catch (IllegalArgumentException unreadable) {
                    lost++;
                }
            }
            taker.take(batch);
            taker.lost(lost);
            if (!records.isEmpty()) {
                consumer.commitAsync();
            }
        }
    }
}
