package io.tarn.system;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.SharedInstallation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedInstallation.class)
class DoctorIT {
    @Test
    void aDeadLetterIsNamedListedAndReplayedToItsOwnReaderAlone(Installation tarn) throws Exception {
        String key = UUID.randomUUID().toString();
        String stop = "{\"poolId\": \"" + key + "\", \"runId\": \"gone-1\"";
        ProducerRecord<String, String> record = new ProducerRecord<>("tarn.jobs.v1", key, stop);
        Map.of(
                        "ce_id",
                        key,
                        "ce_type",
                        "tarn.events.v1.StopAsked",
                        "ce_time",
                        Instant.now().toString())
                .forEach((name, value) -> record.headers().add(name, value.getBytes(UTF_8)));
        try (var producer = new KafkaProducer<>(tarn.kafka(), new StringSerializer(), new StringSerializer())) {
            producer.send(record).get();
        }
        String id = until(() -> waiting(tarn, key), letters -> !letters.isEmpty())
                .get(0)
                .path("id")
                .asText();

        Command doctor = tarn.tarn("doctor");
        assertThat(doctor.exitCode()).isEqualTo(1);
        assertThat(doctor.out())
                .contains("DEAD_LETTERS: node-service")
                .doesNotContain("SERVICE:", "KAFKA:", "PROCESS:", "OUTBOX:");
        assertThat(tarn.tarn("dead-letter", "list").succeeds()).contains(id, "StopAsked");
        assertThat(tarn.tarn("dead-letter", "show", "node-service", id).succeeds())
                .isEqualTo(stop);
        assertThat(tarn.admin()
                        .post("/v1/services/node-service/deadLetters/" + id + ":replay", Map.of())
                        .refusal())
                .isEqualTo("409 DEAD_LETTER_UNREADABLE");
        assertThat(tarn.admin()
                        .get("/v1/services/job-service/deadLetters/" + id)
                        .refusal())
                .isEqualTo("404 NOT_FOUND");

        Path mended = Files.writeString(tarn.folder.resolve(key), stop + "}");
        assertThat(tarn.tarn("dead-letter", "replay", "node-service", id, "--data", mended.toString())
                        .succeeds())
                .contains("REPLAYED");

        assertThat(waiting(tarn, key)).isEmpty();
        eventually(() -> assertThat(tarn.tarn("audit", "--platform").succeeds()).contains("ReplayDeadLetter", id));
    }

    private static List<JsonNode> waiting(Installation tarn, String key) {
        return tarn.admin().all("/v1/services/node-service/deadLetters?", "deadLetters").stream()
                .filter(letter -> letter.path("key").asText().equals(key))
                .toList();
    }
}
