package io.tarn.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import io.tarn.kit.rules.Limits;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LimitSettingsTest {
    @Test
    void eachLimitHasItsVariable() {
        assertThat(read(Map.of())).isEqualTo(Limits.DEFAULT);
        assertThat(read(Map.of(
                        "TARN_LIMITS_SCRIPT_SIZE", "1K",
                        "TARN_LIMITS_UPLOAD_SIZE", "2M",
                        "TARN_LIMITS_ARRAY_TASKS", "3",
                        "TARN_LIMITS_POOL_NODES", "4",
                        "TARN_LIMITS_QUEUED_JOBS", "5000000",
                        "TARN_LIMITS_REQUEST_RATE", "60000")))
                .isEqualTo(new Limits(1024, 2 << 20, 3, 4, 5_000_000, 60_000));
    }

    @Test
    void oneThatCannotBeKeptToIsRefusedByName() {
        assertThatThrownBy(() -> read(Map.of("TARN_LIMITS_SCRIPT_SIZE", "2M")))
                .hasMessage("TARN_LIMITS_SCRIPT_SIZE must be from 1 to 1048576, not 2097152.");
        assertThatThrownBy(() -> read(Map.of("TARN_LIMITS_REQUEST_RATE", "0")))
                .hasMessageStartingWith("TARN_LIMITS_REQUEST_RATE must be from 1");
    }

    private static Limits read(Map<String, String> environment) {
        return new LimitSettings()
                .limits(new SmallRyeConfigBuilder()
                        .addDiscoveredConverters()
                        .withSources(new EnvConfigSource(environment, 300))
                        .build());
    }
}
