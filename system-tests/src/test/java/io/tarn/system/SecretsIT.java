package io.tarn.system;

import static io.tarn.kit.testing.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedInstallation.class)
class SecretsIT {
    private static final String SECRETS = "/v1/projects/default/secrets";

    private final Installation tarn;
    private final PoolClient local;
    private final String name = "TOKEN_" + UUID.randomUUID().toString().substring(0, 8);

    SecretsIT(Installation tarn) {
        this.tarn = tarn;
        this.local = tarn.local();
    }

    @Test
    void aSecretReachesTheJobThatNamesItAndNoTopicTableLogOrListing() {
        String value = "value-" + UUID.randomUUID();
        set("replaced").ok();
        tarn.tarnWith(Map.of(name, value), "secret", "set", name, "--from-env").succeeds();

        String job = tarn.tarn(
                        "job",
                        "submit",
                        "--pool=local",
                        "--cpus=200m",
                        "--secret=" + name,
                        "--",
                        "sh",
                        "-c",
                        "printenv $0; printenv $0 | tr a-z A-Z",
                        name)
                .succeeds();
        local.await(job, "SUCCEEDED");

        eventually(() -> assertThat(local.log(job)).isEqualTo("***\n" + value.toUpperCase(Locale.ROOT) + "\n"));
        eventually(() -> assertThat(tarn.admin()
                        .get("/v1/projects/default/auditRecords?method=SetSecret")
                        .text())
                .contains(name)
                .doesNotContain(value));
        assertThat(tarn.admin().get(SECRETS).text()).contains(name).doesNotContain(value);
        assertThat(local.job(job).toString()).contains(name).doesNotContain(value);
        // The name shows that the searches would find the value.
        assertThat(inAnyTopic(name, value)).containsExactly(name);
        assertThat(tarn.shell(
                        "cd \"$1\"; shift; for text; do grep -rqsF -D skip $text data/postgres logs agents && echo $text; done; true",
                        tarn.home.toString(),
                        name,
                        value))
                .isEqualTo(name);
    }

    @Test
    void aJobWhoseSecretHasGoneFailsAndSaysWhich() {
        set("brief").ok();
        String job = local.submit(Map.of(
                "command", List.of("true"), "secrets", List.of(name), "hold", true, "resources", Map.of("cpu", "10m")));
        tarn.admin().send("DELETE", SECRETS + "/" + name, null).ok();
        local.post("/jobs/" + job + ":release", null).ok();

        assertThat(local.await(job, "FAILED").path("message").asText()).contains("has no secret '" + name + "'");
        assertThat(set("").refusal()).isEqualTo("400 INVALID_ARGUMENT");
        assertThat(set("x".repeat(32 * 1024 + 1)).refusal()).isEqualTo("400 LIMIT_EXCEEDED");
    }

    private Rest.Reply set(String value) {
        return tarn.admin().send("PUT", SECRETS + "/" + name, Map.of("value", value));
    }

    private Set<String> inAnyTopic(String... texts) {
        try (var consumer = new KafkaConsumer<>(tarn.kafka(), new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(consumer.listTopics().values().stream()
                    .flatMap(List::stream)
                    .filter(partition -> partition.topic().startsWith("tarn."))
                    .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                    .toList());
            consumer.seekToBeginning(consumer.assignment());
            Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
            Set<String> found = new HashSet<>();
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                consumer.poll(Duration.ofMillis(100))
                        .forEach(record -> Stream.of(texts)
                                .filter(String.valueOf(record.value())::contains)
                                .forEach(found::add));
            }
            return found;
        }
    }
}
