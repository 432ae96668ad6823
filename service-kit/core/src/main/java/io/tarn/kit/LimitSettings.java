package io.tarn.kit;

import static io.tarn.kit.rules.Limits.DEFAULT;

import io.quarkus.runtime.Startup;
import io.quarkus.runtime.configuration.MemorySize;
import io.tarn.kit.rules.Limits;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.Locale;
import java.util.Optional;
import org.eclipse.microprofile.config.Config;

/** Most limits can only be lowered, since messages, commits and the {@code tarn} command are sized for their defaults. */
final class LimitSettings {
    private static final int LARGEST_COUNT = 1_000_000_000;

    @Produces
    @Singleton
    @Startup
    Limits limits(Config config) {
        return new Limits(
                bytes(config, "script-size", DEFAULT.scriptBytes()),
                bytes(config, "upload-size", DEFAULT.uploadBytes()),
                count(config, "array-tasks", DEFAULT.arrayTasks(), DEFAULT.arrayTasks()),
                count(config, "pool-nodes", DEFAULT.poolNodes(), DEFAULT.poolNodes()),
                count(config, "queued-jobs", DEFAULT.queuedJobs(), LARGEST_COUNT),
                count(config, "request-rate", DEFAULT.requestRate(), LARGEST_COUNT));
    }

    private static int bytes(Config config, String name, int usual) {
        return within(
                name,
                config.getOptionalValue("tarn.limits." + name, MemorySize.class).map(MemorySize::asLongValue),
                usual,
                usual);
    }

    private static int count(Config config, String name, int usual, int most) {
        return within(name, config.getOptionalValue("tarn.limits." + name, Long.class), usual, most);
    }

    private static int within(String name, Optional<Long> setting, int usual, int most) {
        long value = setting.orElse((long) usual);
        if (value < 1 || value > most) {
            throw new IllegalArgumentException("TARN_LIMITS_%s must be from 1 to %d, not %d."
                    .formatted(name.toUpperCase(Locale.ROOT).replace('-', '_'), most, value));
        }
        return (int) value;
    }
}
