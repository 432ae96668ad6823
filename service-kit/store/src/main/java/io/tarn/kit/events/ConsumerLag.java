package io.tarn.kit.events;

import static java.util.stream.Collectors.toMap;

import io.tarn.api.v1.ServiceReport;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jspecify.annotations.Nullable;

/** Asks Kafka how far this service's inbox is behind. */
@Singleton
final class ConsumerLag {
    /** Offsets are committed every few seconds, so a younger record may well have been applied. */
    private static final Duration OVERDUE_AFTER = Duration.ofMinutes(1);

    private static final int PATIENCE_MILLIS = 3_000;

    private final Broker broker;
    private final Clock clock;
    private final String group;
    private final List<String> topics;
    private @Nullable Admin admin;

    ConsumerLag(
            Broker broker,
            Clock clock,
            @ConfigProperty(name = "mp.messaging.incoming.inbox.group.id") String group,
            @ConfigProperty(name = "mp.messaging.incoming.inbox.topics") List<String> topics) {
        this.broker = broker;
        this.clock = clock;
        this.group = group;
        this.topics = topics;
    }

    /** Blocks, for a few seconds at most. Fills in the lag, or why it is not known. */
    ServiceReport measure() {
        try {
            return ask(admin());
        } catch (ExecutionException | KafkaException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            return ServiceReport.newBuilder()
                    .setKafkaProblem(Objects.requireNonNullElse(cause.getMessage(), cause.toString()))
                    .build();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return ServiceReport.newBuilder()
                    .setKafkaProblem("The service is stopping.")
                    .build();
        }
    }

    private ServiceReport ask(Admin kafka) throws ExecutionException, InterruptedException {
        List<TopicPartition> partitions = kafka.describeTopics(topics).allTopicNames().get().values().stream()
                .flatMap(topic ->
                        topic.partitions().stream().map(each -> new TopicPartition(topic.name(), each.partition())))
                .toList();
        Function<OffsetSpec, ListOffsetsResult> offsets = which ->
                kafka.listOffsets(partitions.stream().collect(toMap(partition -> partition, partition -> which)));
        ListOffsetsResult first = offsets.apply(OffsetSpec.earliest());
        ListOffsetsResult end = offsets.apply(OffsetSpec.latest());
        // After the ends are known, so that a record which comes meanwhile cannot pass for an old one.
        end.all().get();
        ListOffsetsResult recent = offsets.apply(
                OffsetSpec.forTimestamp(clock.instant().minus(OVERDUE_AFTER).toEpochMilli()));
        Map<TopicPartition, OffsetAndMetadata> committed = kafka.listConsumerGroupOffsets(group)
                .partitionsToOffsetAndMetadata()
                .get();
        long lag = 0;
        long overdue = 0;
        for (TopicPartition partition : partitions) {
            OffsetAndMetadata commit = committed.get(partition);
            long next = Math.max(offset(first, partition), commit == null ? 0 : commit.offset());
            long firstRecent = offset(recent, partition);
            lag += Math.max(0, offset(end, partition) - next);
            overdue += Math.max(0, (firstRecent < 0 ? offset(end, partition) : firstRecent) - next);
        }
        return ServiceReport.newBuilder()
                .setLagRecords(lag)
                .setOverdueRecords(overdue)
                .build();
    }

    private static long offset(ListOffsetsResult offsets, TopicPartition partition)
            throws ExecutionException, InterruptedException {
        return offsets.partitionResult(partition).get().offset();
    }

    private synchronized Admin admin() {
        if (admin == null) {
            Map<String, Object> config = broker.only(AdminClientConfig.configNames());
            config.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, PATIENCE_MILLIS);
            config.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, PATIENCE_MILLIS);
            admin = Admin.create(config);
        }
        return admin;
    }

    @PreDestroy
    synchronized void close() {
        if (admin != null) {
            admin.close(Duration.ZERO);
        }
    }
}
