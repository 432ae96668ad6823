package io.tarn.examples.billing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tarn.examples.ServiceAccount;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Rebuilds a project's invoice for a month from the billing topic, with a Kafka client and a JSON parser. */
public final class InvoiceConsumer {
    private static final ObjectMapper JSON = new ObjectMapper();

    private InvoiceConsumer() {}

    public static void main(String[] arguments) {
        if (arguments.length != 3 || !arguments[2].matches("\\d{4}-(0[1-9]|1[0-2])")) {
            System.err.println("Arguments: CLIENT_PROPERTIES PROJECT YYYY-MM");
            System.exit(2);
        }
        try {
            System.out.println(
                    rebuild(Path.of(arguments[0]), arguments[1], arguments[2]).toPrettyString());
        } catch (IOException | KafkaException | IllegalStateException e) {
            System.err.println("No invoice: " + e);
            System.exit(1);
        }
    }

    private static ObjectNode rebuild(Path clientProperties, String project, String month) throws IOException {
        ServiceAccount reader = new ServiceAccount();
        String events = "/v1/projects/" + URLEncoder.encode(project, UTF_8) + "/billingEvents?afterSequence=";
        Invoice invoice = new Invoice(month);
        Sequencer sequencer = new Sequencer(
                last -> reader.get(events + last)
                        .path("billingEvents")
                        .valueStream()
                        .toList(),
                invoice::apply);

        try (KafkaConsumer<String, String> consumer = open(clientProperties)) {
            Map<TopicPartition, Long> ends = rewind(consumer);
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(200))) {
                    if (project.equals(record.key())) {
                        sequencer.accept(JSON.readTree(record.value()));
                    }
                }
            }
        }
        sequencer.catchUp();

        ObjectNode result = JSON.createObjectNode().put("project", project).setAll(invoice.toJson());
        result.putObject("events")
                .put("lastSequence", sequencer.last())
                .put("repeatsDropped", sequencer.repeats())
                .put("fetchedFromApi", sequencer.fetched());
        return result;
    }

    private static KafkaConsumer<String, String> open(Path clientProperties) throws IOException {
        Properties properties = new Properties();
        try (InputStream file = Files.newInputStream(clientProperties)) {
            properties.load(file);
        }
        // It keeps no state, so it starts from the beginning each time and leaves its group's offsets alone.
        properties.setProperty(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
        return new KafkaConsumer<>(properties, new StringDeserializer(), new StringDeserializer());
    }

    /** Returns where each partition ends now. The credential sees one topic, whatever the installation's prefix. */
    private static Map<TopicPartition, Long> rewind(KafkaConsumer<String, String> consumer) {
        List<TopicPartition> partitions = consumer.listTopics().values().stream()
                .flatMap(List::stream)
                .filter(partition -> partition.topic().endsWith("tarn.billing.v1"))
                .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                .toList();
        if (partitions.stream().map(TopicPartition::topic).distinct().count() != 1) {
            throw new IllegalStateException(
                    "The credential must see one billing topic. Use 'tarn billing credentials'.");
        }
        consumer.assign(partitions);
        consumer.seekToBeginning(partitions);
        return consumer.endOffsets(partitions);
    }
}
