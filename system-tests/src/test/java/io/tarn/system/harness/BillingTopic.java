package io.tarn.system.harness;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** The billing topic, read straight from an installation's Kafka. */
public final class BillingTopic {
    private static final String NAME = "tarn.billing.v1";

    private BillingTopic() {}

    /** All of a project's records so far, in order. */
    public static List<ConsumerRecord<String, String>> records(Installation tarn, String project) {
        try (var consumer = new KafkaConsumer<>(tarn.kafka(), new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(consumer.partitionsFor(NAME).stream()
                    .map(partition -> new TopicPartition(NAME, partition.partition()))
                    .toList());
            consumer.seekToBeginning(consumer.assignment());
            Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
            List<ConsumerRecord<String, String>> records = new ArrayList<>();
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
            }
            return records.stream()
                    .filter(record -> project.equals(record.key()))
                    .toList();
        }
    }
}
