package io.tarn.kit.events;

import static java.util.stream.Collectors.toSet;

import io.smallrye.common.annotation.Identifier;
import io.smallrye.reactive.messaging.kafka.KafkaConsumerRebalanceListener;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Kafka hands a replica that comes back under its name the partitions that it had, even if a new release reads more
 * topics. So one whose first assignment lacks a topic asks for a rebalance.
 */
@Singleton
@Identifier("new-topics")
public final class NewTopics implements KafkaConsumerRebalanceListener {
    /** Once only, since with many replicas one may rightly have no partition of a topic. */
    private final AtomicBoolean checked = new AtomicBoolean();

    @Override
    public void onPartitionsAssigned(Consumer<?, ?> consumer, Collection<TopicPartition> partitions) {
        if (!checked.getAndSet(true)
                && !partitions.stream()
                        .map(TopicPartition::topic)
                        .collect(toSet())
                        .containsAll(consumer.subscription())) {
            consumer.enforceRebalance("a topic is not assigned");
        }
    }
}
