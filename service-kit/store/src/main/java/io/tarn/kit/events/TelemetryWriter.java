package io.tarn.kit.events;

import io.smallrye.mutiny.Uni;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * The way out to Kafka for events that may be lost. It shares no thread, buffer or connection with the {@link Broker},
 * so nothing that matters waits behind them.
 */
@Singleton
public final class TelemetryWriter {
    private final Broker broker;
    private final KafkaProducer<String, byte[]> producer;
    private final ExecutorService sender = Executors.newSingleThreadExecutor();

    TelemetryWriter(Broker broker) {
        this.broker = broker;
        Map<String, Object> config = broker.only(ProducerConfig.configNames());
        config.put(ProducerConfig.LINGER_MS_CONFIG, 50);
        config.put(ProducerConfig.BATCH_SIZE_CONFIG, 128 << 10);
        config.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "gzip");
        config.put(ProducerConfig.COMPRESSION_GZIP_LEVEL_CONFIG, 1);
        config.put(ProducerConfig.BUFFER_MEMORY_CONFIG, 8 << 20);
        config.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, 2_000);
        config.put(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, 10_000);
        config.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 15_000);
        this.producer = new KafkaProducer<>(config, new StringSerializer(), new ByteArraySerializer());
    }

    /**
     * Completes once each event is in a bounded buffer or has been given up. {@code dropped} runs, then or later, once
     * for each that Kafka has not confirmed in time.
     */
    public Uni<Void> offer(List<? extends Event<?>> events, Runnable dropped) {
        return Uni.createFrom()
                .voidItem()
                .invoke(() -> handOver(events, dropped))
                .runSubscriptionOn(sender);
    }

    /** A refusal takes seconds, so the events after one are not tried. */
    private void handOver(List<? extends Event<?>> events, Runnable dropped) {
        AtomicBoolean refused = new AtomicBoolean();
        for (Event<?> event : events) {
            if (refused.get()) {
                dropped.run();
                continue;
            }
            var unused = producer.send(broker.toRecord(Envelope.of(event)), (metadata, failure) -> {
                if (failure != null) {
                    refused.set(true);
                    dropped.run();
                }
            });
        }
    }

    @PreDestroy
    void close() {
        sender.shutdownNow();
        producer.close(Duration.ZERO);
    }
}
