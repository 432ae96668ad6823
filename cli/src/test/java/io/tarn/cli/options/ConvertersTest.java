package io.tarn.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.TypeConversionException;

class ConvertersTest {
    @ParameterizedTest
    @CsvSource({"90s,90", "10m,600", "1h30m,5400", "2d,172800", "1H 30M,5400"})
    void aTimeIsTheSumOfItsParts(String text, long seconds) {
        assertThat(new Converters.Time().convert(text)).hasSeconds(seconds);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "30", "0s", "-5m", "1:30", "1.5h", "5ms", "30m1h", "99999999999999999999d"})
    void anyOtherTimeIsRefused(String text) {
        assertThatThrownBy(() -> new Converters.Time().convert(text)).isInstanceOf(TypeConversionException.class);
    }
}
