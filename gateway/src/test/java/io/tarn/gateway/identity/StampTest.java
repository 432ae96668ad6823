package io.tarn.gateway.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class StampTest {
    private static final Instant MADE = Instant.parse("2026-01-01T00:00:00Z");
    private static final Stamp FIRST = new Stamp("key", "request", MADE);
    private static final List<JsonObject> FOUND = List.of(JsonObject.of("attributes", FIRST.listedAttributes()));

    @Test
    void aKeyIsKeptFor24Hours() {
        Instant dayLater = MADE.plus(Duration.ofHours(24));

        assertThat(new Stamp("key", "request", dayLater.minusSeconds(1)).isRepeat(query -> FOUND))
                .isTrue();
        assertThat(new Stamp("key", "another", dayLater).isRepeat(query -> FOUND))
                .isFalse();
    }

    @Test
    void aKeyServesOneRequest() {
        assertThatThrownBy(() -> new Stamp("key", "another", MADE).isRepeat(query -> FOUND))
                .hasMessageContaining("used for another request");
    }

    @Test
    void whatElseASearchTurnsUpDoesNotCount() {
        assertThat(new Stamp("other key", "request", MADE).isRepeat(query -> FOUND))
                .isFalse();
        assertThat(FIRST.isRepeat(query -> List.of(new JsonObject()))).isFalse();
    }
}
