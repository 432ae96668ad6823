package io.tarn.kit.testing;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.MetadataUtils;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Headers;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Trace;
import io.tarn.kit.events.Envelope;
import io.tarn.kit.events.Event;
import io.tarn.kit.events.Topics;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;

/** Plays the gateway and the other services to the one service that a {@code @QuarkusTest} runs. */
public final class ServiceProbe {
    private static @Nullable ServiceProbe probe;

    private final ManagedChannel channel;
    private final String prefix = ConfigProvider.getConfig().getValue("tarn.kafka.prefix", String.class);
    private final KafkaProducer<String, byte[]> producer;
    private final KafkaConsumer<String, byte[]> consumer;

    private ServiceProbe(URL service) {
        Map<String, Object> kafka = new HashMap<>(TestServers.shared().kafkaProperties());
        channel = ManagedChannelBuilder.forAddress("127.0.0.1", service.getPort())
                .usePlaintext()
                .build();
        producer = new KafkaProducer<>(kafka, new StringSerializer(), new ByteArraySerializer());
        kafka.put("fetch.max.wait.ms", 20);
        consumer = new KafkaConsumer<>(kafka, new StringDeserializer(), new ByteArrayDeserializer());
    }

    public static synchronized ServiceProbe of(URL service) {
        if (probe == null) {
            probe = new ServiceProbe(service);
        }
        return probe;
    }

    public Channel anonymous() {
        return channel;
    }

    public Channel as(String token) {
        return with(channel, Headers.AUTHORIZATION, "Bearer " + token);
    }

    public static Channel with(Channel channel, Metadata.Key<String> header, String value) {
        Metadata headers = new Metadata();
        headers.put(header, value);
        return ClientInterceptors.intercept(channel, MetadataUtils.newAttachHeadersInterceptor(headers));
    }

    /** The reason for which a call is refused. */
    public static Reason reasonOf(Runnable call) {
        try {
            call.run();
        } catch (StatusRuntimeException e) {
            return Refusal.in(e).orElseThrow(() -> e).reason();
        }
        throw new AssertionError("The call was not refused");
    }

    /** Publishes a fact as another service would, and returns it so that it can be repeated. */
    public Event<?> tell(String key, Message.Builder payload) {
        Event<?> event = Event.of(key, payload.build(), Trace.start(), Instant.now());
        tell(event);
        return event;
    }

    public void tell(Event<?> event) {
        send(toRecord(event));
    }

    public ProducerRecord<String, byte[]> toRecord(Event<?> event) {
        return Envelope.of(event).toRecord(prefix, "test");
    }

    public void send(ProducerRecord<String, byte[]> record) {
        try {
            producer.send(record).get();
        } catch (InterruptedException | ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Every fact of one type that has been published under a key so far, read as any Kafka client would read it. */
    @SuppressWarnings("unchecked")
    public <T extends Message> List<T> heard(String key, T type) {
        return (List<T>) factsIn(records(Topics.of(type.getDescriptorForType()), key), type);
    }

    /** Of several types that share a topic, and without the repeats that a relay sends when it loses its connection. */
    public List<Message> heardOnce(String key, Message... types) {
        Map<String, ConsumerRecord<String, byte[]>> byId = new LinkedHashMap<>();
        records(Topics.of(types[0].getDescriptorForType()), key)
                .forEach(record -> byId.putIfAbsent(header(record, "ce_id"), record));
        return factsIn(List.copyOf(byId.values()), types);
    }

    private static List<Message> factsIn(List<ConsumerRecord<String, byte[]>> records, Message... types) {
        List<Message> facts = new ArrayList<>();
        for (ConsumerRecord<String, byte[]> record : records) {
            for (Message type : types) {
                if (header(record, "ce_type").equals(type.getDescriptorForType().getFullName())) {
                    facts.add(parse(record, type.newBuilderForType()));
                }
            }
        }
        return facts;
    }

    public synchronized List<ConsumerRecord<String, byte[]>> records(String topic, String key) {
        List<TopicPartition> partitions = consumer.partitionsFor(prefix + topic).stream()
                .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                .toList();
        consumer.assign(partitions);
        consumer.seekToBeginning(partitions);
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
        List<ConsumerRecord<String, byte[]>> records = new ArrayList<>();
        while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
            consumer.poll(Duration.ofMillis(100)).forEach(records::add);
        }
        return records.stream().filter(record -> key.equals(record.key())).toList();
    }

    public static String header(ConsumerRecord<?, ?> record, String name) {
        return new String(record.headers().lastHeader(name).value(), StandardCharsets.UTF_8);
    }

    private static Message parse(ConsumerRecord<String, byte[]> record, Message.Builder payload) {
        try {
            if (header(record, "content-type").equals("application/json")) {
                JsonFormat.parser().merge(new String(record.value(), StandardCharsets.UTF_8), payload);
            } else {
                payload.mergeFrom(record.value());
            }
            return payload.build();
        } catch (InvalidProtocolBufferException e) {
            throw new AssertionError(e);
        }
    }
}
