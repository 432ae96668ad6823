package io.tarn.contracts;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.fuzz.Damage;
import io.tarn.fuzz.Fuzzing;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class QuantitiesFuzzTest extends Fuzzing {
    @Property
    void thousandthsReadBackAsTheyAreShown(@ForAll("amounts") String text) {
        unlessRefused(Refusal.class, () -> Quantities.parseMillis("cpu", text))
                .ifPresent(millis -> assertThat(Quantities.parseMillis("cpu", Quantities.formatMillis(millis)))
                        .isEqualTo(millis));
    }

    @Property
    void bytesReadBackAsTheyAreShown(@ForAll("amounts") String text) {
        unlessRefused(Refusal.class, () -> Quantities.parseBytes("memory", text))
                .ifPresent(bytes -> {
                    assertThat(Quantities.parseBytes("memory", Quantities.formatBytes(bytes)))
                            .isEqualTo(bytes);
                    assertThat(Quantities.parseBytes("memory", Quantities.describeBytes(bytes)))
                            .isBetween(0L, bytes);
                });
    }

    @Provide
    Arbitrary<String> amounts() {
        return Damage.to("2", "0.5", ".25", "500m", "1.5Gi", "2 GiB", "500M", "1024Pi", "7kb");
    }
}
