package io.tarn.event;

import static io.tarn.kit.testing.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.kit.events.NewTopics;
import io.tarn.kit.testing.TestServers;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;

class NewTopicsTest {
    private final Map<String, Object> kafka = new HashMap<>(TestServers.shared().kafkaProperties());

    @Test
    void aReplicaThatComesBackUnderItsNameGetsTheTopicsThatItNowReadsToo() throws Exception {
        List<String> topics = List.of(TestServers.uniqueName("old"), TestServers.uniqueName("new"));
        try (Admin admin = Admin.create(kafka)) {
            admin.createTopics(topics.stream()
                            .map(name -> new NewTopic(name, 1, (short) 1))
                            .toList())
                    .all()
                    .get();
        }
        kafka.putAll(Map.of("group.id", TestServers.uniqueName("service"), "group.instance.id", "local"));

        assertGets(topics.subList(0, 1));
        assertGets(topics);
    }

    private void assertGets(List<String> topics) {
        NewTopics listener = new NewTopics();
        try (var replica = new KafkaConsumer<>(kafka, new StringDeserializer(), new StringDeserializer())) {
            replica.subscribe(topics, new ConsumerRebalanceListener() {
                @Override
                public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
                    listener.onPartitionsAssigned(replica, partitions);
                }

                @Override
                public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}
            });
            eventually(() -> {
                replica.poll(Duration.ofMillis(50));
                assertThat(replica.assignment()).map(TopicPartition::topic).containsExactlyInAnyOrderElementsOf(topics);
            });
        }
    }
}
