package io.tarn.cli.options;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.Timestamps;
import io.tarn.fuzz.Damage;
import io.tarn.fuzz.Fuzzing;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import picocli.CommandLine.TypeConversionException;

class OptionsFuzzTest extends Fuzzing {
    @Property
    void aLengthOfTimeIsMoreThanNone(@ForAll("lengths") String text) {
        unlessRefused(TypeConversionException.class, () -> new Converters.Time().convert(text))
                .ifPresent(length -> assertThat(length).isPositive());
    }

    @Property
    void aMomentIsOneThatTheApiTakes(@ForAll("moments") String text) {
        unlessRefused(TypeConversionException.class, () -> new Converters.Moment().convert(text))
                .ifPresent(moment -> assertThat(Timestamps.isValid(moment)).isTrue());
    }

    @Property
    void anArrayHasTasks(@ForAll("arrays") String text) {
        unlessRefused(TypeConversionException.class, () -> new ArrayIndexes().convert(text))
                .ifPresent(array -> {
                    assertThat(ArrayIndexes.expand(array.getIndexes()).size()).isBetween(1, 100_000);
                    assertThat(array.getMaxRunning()).isNotNegative();
                });
    }

    @Provide
    Arbitrary<String> lengths() {
        return Damage.to("90s", "1h30m", "2d 3h 4m 5s");
    }

    @Provide
    Arbitrary<String> moments() {
        return Damage.to("2027-01-01T10:30:00Z", "9999-12-31T23:59-08:00", "+10000-01-01T00:00:00.5Z");
    }

    @Provide
    Arbitrary<String> arrays() {
        return Damage.to("0-99%4", "[1, 3, 5-7]", "0-15:4");
    }
}
