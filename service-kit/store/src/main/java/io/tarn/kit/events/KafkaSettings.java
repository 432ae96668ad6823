package io.tarn.kit.events;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.Optional;

/** How this installation uses Kafka. The connection itself is set under {@code kafka.*}. */
@ConfigMapping(prefix = "tarn.kafka")
public interface KafkaSettings {
    /** Put before the name of every topic and consumer group, so that installations can share a cluster. */
    Optional<String> prefix();

    /** For a topic that does not exist yet. */
    @WithDefault("4")
    int partitions();

    /** For a topic that does not exist yet: how long a service can be down and miss nothing. */
    @WithDefault("7d")
    Duration retention();
}
