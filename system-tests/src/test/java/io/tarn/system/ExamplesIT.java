package io.tarn.system;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.tarn.kit.testing.TestServers;
import io.tarn.system.harness.Account;
import io.tarn.system.harness.BillingTopic;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

/** The programs in examples/, run as their page says. */
@ExtendWith(SharedInstallation.class)
@Isolated("It kills the gateway")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ExamplesIT {
    private static final String BILLING = "tarn.billing.v1";

    private final Installation tarn;
    private final Rest admin;
    private final String flavor;

    ExamplesIT(Installation tarn) {
        this.tarn = tarn;
        this.admin = tarn.admin();
        this.flavor = tarn.simulatedFlavor(9);
    }

    @Test
    void theConsumersInvoiceEqualsTheLedgerThoughPoolServiceIsKilledWhileMetering() throws Exception {
        String project = newProject();
        Rest reader = admin.as(tarn.token(project, "billing-reader"));
        Path credential = Files.writeString(
                tarn.folder.resolve(project + ".properties"),
                tarn.tarn("billing", "credentials").succeeds());
        PoolClient metered = new PoolClient(admin, project, "metered").create(flavor, 6);
        List<String> nodes = metered.awaitNodes(6);
        List<String> seats = Rest.texts(metered.get("/seats").ok().path("seats"), "id");
        admin.post(
                        "/v1/projects/" + project + "/pools",
                        Map.of(
                                "name", "prepaid",
                                "resources", List.of(Map.of("flavor", flavor, "count", 1)),
                                "billing", Map.of("mode", "PREPAID", "months", 1)))
                .ok();
        metered.await(metered.submit("sleep", "1"), "SUCCEEDED");
        String held = metered.submit(Map.of("command", List.of("sleep", "600"), "askedNodes", nodes.subList(0, 1)));
        metered.await(held, "RUNNING");
        metered.post("/nodes:delete", Map.of("nodes", nodes.subList(0, 1), "drain", true))
                .ok();

        // Four seats are closing as it dies, the last perhaps still in its outbox,
        // and the drained one empties while it is down.
        tarn.without(
                "pool-service",
                () -> nodes.subList(1, 5)
                        .forEach(node -> metered.post("/nodes:delete", Map.of("nodes", List.of(node)))
                                .ok()),
                () -> {
                    metered.post("/jobs/" + held + ":cancel", null).ok();
                    until(() -> metered.get("/nodes/" + nodes.get(0)).status(), status -> status == 404);
                });
        until(() -> metered.get("").status(), status -> status == 200);
        until(() -> metered.get("/seats").ok().path("seats"), open -> open.size() == 1);
        String lastSeat = metered.get("/seats").ok().at("/seats/0/id").asText();
        Instant lastClosing = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        metered.delete();
        PoolClient prepaid = new PoolClient(admin, project, "prepaid");
        prepaid.post(":unsubscribe", Map.of()).ok();
        until(() -> prepaid.get("").status(), status -> status == 404);

        JsonNode ledger = until(
                () -> reader.get("/v1/projects/" + project + "/charges").ok().path("charges"),
                charges -> usage(charges)
                        .filter(charge -> charge.path("seat").asText().equals(lastSeat))
                        .anyMatch(charge -> !time(charge, "periodEnd").isBefore(lastClosing)));
        assertThat(Rest.texts(ledger, "kind")).contains("USAGE", "PURCHASE", "REFUND");
        assertThat(usage(ledger))
                .noneMatch(charge -> time(charge, "periodEnd").isAfter(time(charge, "createTime")))
                .map(charge -> charge.path("seat").asText() + " "
                        + charge.path("periodStart").asText())
                .doesNotHaveDuplicates()
                .map(period -> period.substring(0, period.indexOf(' ')))
                .hasSameElementsAs(seats);
        List<JsonNode> events = Rest.items(
                reader.get("/v1/projects/" + project + "/billingEvents").ok().path("billingEvents"));
        List<ConsumerRecord<String, String>> records = until(
                () -> BillingTopic.records(tarn, project),
                carried ->
                        carried.stream().map(ConsumerRecord::value).distinct().count() == events.size());
        assertAsDocumented(records);
        Account account = Account.billingReader(admin);
        assertThat(invoiceEqualTo(ledger, account, credential, project)
                        .path("fetchedFromApi")
                        .asInt())
                .isZero();

        int lost = loseTheStartAndRepeatTheEnd(records);
        JsonNode mended = invoiceEqualTo(ledger, account, credential, project);
        assertThat(mended.path("fetchedFromApi").asInt()).isEqualTo(lost);
        assertThat(mended.path("repeatsDropped").asInt()).isPositive();
        assertThat(mended.path("lastSequence").asInt()).isEqualTo(events.size());
    }

    @Test
    void thePartnerRentsANodeRunsAJobAndGivesTheNodeBack() {
        String project = newProject();
        String pools = "/v1/projects/" + project + "/pools";

        Command operator =
                example(Account.in(admin, project, "operator"), "partner.PartnerClient", project, flavor, "sleep", "1");
        Command viewer =
                example(Account.in(admin, project, "viewer"), "partner.PartnerClient", project, flavor, "sleep", "1");

        operator.succeeds();
        assertThat(operator.err()).containsPattern("at 1[.0]* USD an hour").contains("SUCCEEDED");
        assertThat(viewer.fails()).contains("PERMISSION_DENIED: ");
        eventually(() -> assertThat(admin.get(pools).ok().path("pools")).isEmpty());
    }

    /** Runs the consumer for the month of the last charge, and returns its counts of events. */
    private JsonNode invoiceEqualTo(JsonNode ledger, Account reader, Path credential, String project) {
        String month = ledger.path(ledger.size() - 1).path("month").asText();
        List<JsonNode> charges = ledger.valueStream()
                .filter(charge -> charge.path("month").asText().equals(month))
                .toList();
        JsonNode invoice = Rest.parse(example(reader, "billing.InvoiceConsumer", credential.toString(), project, month)
                .succeeds());

        Map<String, BigDecimal> owed = sums(charges);
        assertThat(sums(Rest.items(invoice.path("lines")))).isEqualTo(owed);
        assertThat(new BigDecimal(invoice.path("total").asText()))
                .isEqualByComparingTo(owed.values().stream().reduce(BigDecimal.ZERO, BigDecimal::add));
        assertThat(invoice.path("charges").asInt()).isEqualTo(charges.size());
        return invoice.path("events");
    }

    private static Stream<JsonNode> usage(JsonNode ledger) {
        return ledger.valueStream()
                .filter(charge -> charge.path("kind").asText().equals("USAGE"));
    }

    private static Instant time(JsonNode charge, String field) {
        return Instant.parse(charge.path(field).asText());
    }

    private static Map<String, BigDecimal> sums(List<JsonNode> lines) {
        return lines.stream()
                .collect(toMap(
                        line -> line.path("pool").asText() + " "
                                + line.path("kind").asText(),
                        line -> new BigDecimal(line.path("amount").asText()),
                        BigDecimal::add));
    }

    /** As retention and a relay's retry would. Returns how many events the topic has lost. */
    private int loseTheStartAndRepeatTheEnd(List<ConsumerRecord<String, String>> records) throws Exception {
        int middle = records.size() / 2;
        ConsumerRecord<String, String> kept = records.get(middle);
        ConsumerRecord<String, String> last = records.get(records.size() - 1);
        try (Admin kafka = Admin.create(tarn.kafka());
                var producer = new KafkaProducer<>(tarn.kafka(), new StringSerializer(), new StringSerializer())) {
            kafka.deleteRecords(Map.of(
                            new TopicPartition(BILLING, kept.partition()), RecordsToDelete.beforeOffset(kept.offset())))
                    .all()
                    .get();
            producer.send(new ProducerRecord<>(BILLING, null, last.key(), last.value(), last.headers()))
                    .get();
        }
        return Rest.parse(kept.value()).path("sequence").asInt() - 1;
    }

    /** The document's own test holds it to the contracts; this holds it to what is on the broker. */
    private void assertAsDocumented(List<ConsumerRecord<String, String>> records) throws IOException {
        JsonNode document = new YAMLMapper()
                .readTree(Installation.CHECKOUT.resolve("docs/asyncapi.yaml").toFile());
        JsonNode documented = document.at("/components/messages/tarn.v1.BillingEvent/headers/properties");
        for (ConsumerRecord<String, String> record : records) {
            Map<String, String> headers = new HashMap<>();
            record.headers().forEach(header -> headers.put(header.key(), new String(header.value(), UTF_8)));
            assertThat(headers)
                    .containsOnlyKeys(documented::fieldNames)
                    .containsEntry(
                            "ce_id", Rest.parse(record.value()).path("id").asText())
                    .allSatisfy((name, value) -> assertThat(value)
                            .isEqualTo(documented.path(name).path("const").asText(value)));
        }
        try (KafkaConsumer<String, String> consumer = consumer()) {
            assertThat(consumer.listTopics().keySet())
                    .filteredOn(topic -> topic.startsWith("tarn."))
                    .containsExactlyInAnyOrderElementsOf(document.path("channels")::fieldNames);
        }
    }

    private KafkaConsumer<String, String> consumer() {
        return new KafkaConsumer<>(tarn.kafka(), new StringDeserializer(), new StringDeserializer());
    }

    private String newProject() {
        String project = TestServers.uniqueName("lab");
        admin.post("/v1/projects", Map.of("name", project)).ok();
        return project;
    }

    private Command example(Account account, String program, String... arguments) {
        return new Command(
                Stream.concat(
                                Stream.of(
                                        Path.of(System.getProperty("java.home"), "bin/java")
                                                .toString(),
                                        "-XX:TieredStopAtLevel=1",
                                        "-cp",
                                        Installation.CHECKOUT
                                                .resolve("examples/target/tarn-examples.jar")
                                                .toString(),
                                        "io.tarn.examples." + program),
                                Stream.of(arguments))
                        .toList(),
                Map.of(
                        "TARN_ADDRESS", admin.base().toString(),
                        "TARN_TOKEN_ENDPOINT", account.tokenEndpoint(),
                        "TARN_CLIENT_ID", account.clientId(),
                        "TARN_CLIENT_SECRET", account.secret()),
                tarn.folder);
    }
}
