package io.tarn.kit.events;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import io.tarn.kit.api.Trace;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;

/** An event as it travels: a CloudEvent 1.0 in the Kafka binding's binary mode. */
@SuppressWarnings("ArrayRecordComponent")
public record Envelope(String id, String topic, String key, String type, Instant time, Trace trace, byte[] data) {
    private static final JsonFormat.Printer PRINTER = JsonFormat.printer().omittingInsignificantWhitespace();
    private static final JsonFormat.Parser PARSER = JsonFormat.parser().ignoringUnknownFields();

    public static Envelope of(Event<?> event) {
        Message payload = event.payload();
        String topic = Topics.of(payload.getDescriptorForType());
        try {
            byte[] data = isBinary(topic)
                    ? payload.toByteArray()
                    : PRINTER.print(payload).getBytes(StandardCharsets.UTF_8);
            return new Envelope(
                    event.id(),
                    topic,
                    event.key(),
                    payload.getDescriptorForType().getFullName(),
                    event.time(),
                    event.trace(),
                    data);
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalArgumentException(e);
        }
    }

    public ProducerRecord<String, byte[]> toRecord(String topicPrefix, String service) {
        ProducerRecord<String, byte[]> record = new ProducerRecord<>(topicPrefix + topic, key, data);
        Map.of(
                        "ce_specversion",
                        "1.0",
                        "ce_id",
                        id,
                        "ce_source",
                        "/tarn/" + service,
                        "ce_type",
                        type,
                        "ce_time",
                        time.toString(),
                        "ce_traceparent",
                        trace.traceparent(),
                        "content-type",
                        isBinary(topic) ? "application/protobuf" : "application/json")
                .forEach((name, value) -> record.headers().add(name, value.getBytes(StandardCharsets.UTF_8)));
        return record;
    }

    /**
     * The event in a record; empty if its type is not among the wanted ones.
     *
     * @throws IllegalArgumentException if the record can never be read
     */
    static Optional<Event<?>> open(ConsumerRecord<String, byte[]> record, Map<String, Message> wantedByType) {
        Message prototype = wantedByType.get(required(record, "ce_type"));
        if (prototype == null) {
            return Optional.empty();
        }
        if (record.key() == null || record.value() == null) {
            throw new IllegalArgumentException("it has no key or no value");
        }
        Message.Builder payload = prototype.newBuilderForType();
        try {
            if (isBinary(Topics.of(prototype.getDescriptorForType()))) {
                payload.mergeFrom(record.value());
            } else {
                PARSER.merge(new String(record.value(), StandardCharsets.UTF_8), payload);
            }
            Instant time = Instant.parse(required(record, "ce_time"));
            Trace trace = Trace.from(header(record, "ce_traceparent").orElse(null));
            return Optional.of(new Event<>(required(record, "ce_id"), record.key(), time, trace, payload.build()));
        } catch (InvalidProtocolBufferException | java.time.format.DateTimeParseException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private static boolean isBinary(String topic) {
        return topic.equals(Topics.LOGS) || topic.equals(Topics.USAGE);
    }

    private static String required(ConsumerRecord<?, ?> record, String name) {
        return header(record, name).orElseThrow(() -> new IllegalArgumentException("it has no " + name + " header"));
    }

    private static Optional<String> header(ConsumerRecord<?, ?> record, String name) {
        return Optional.ofNullable(record.headers().lastHeader(name))
                .map(Header::value)
                .map(value -> new String(value, StandardCharsets.UTF_8));
    }
}
