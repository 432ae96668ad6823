package io.tarn.contracts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantitiesTest {
    @ParameterizedTest
    @CsvSource({"2,2000", "0.5,500", ".25,250", "500m,500", "' 1 ',1000", "0,0"})
    void readsMillis(String text, int millis) {
        assertThat(Quantities.parseMillis("cpu", text)).isEqualTo(millis);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-1", "1,5", "0.0001", "1.5m", "2Gi", "1e3", "9999999999"})
    void refusesOtherMillisNamingTheField(String text) {
        assertThatThrownBy(() -> Quantities.parseMillis("cpu", text))
                .isInstanceOf(Refusal.class)
                .hasMessageStartingWith("cpu ");
    }

    @ParameterizedTest
    @CsvSource({"1024,1024", "1Ki,1024", "1.5Gi,1610612736", "2GiB,2147483648", "500M,500000000", "4 gb,4000000000"})
    void readsBytes(String text, long bytes) {
        assertThat(Quantities.parseBytes("memory", text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Gi", "-1Gi", "1Xi", "1,5Gi", "1i", "9999999Pi"})
    void refusesOtherBytesNamingTheField(String text) {
        assertThatThrownBy(() -> Quantities.parseBytes("memory", text))
                .isInstanceOf(Refusal.class)
                .hasMessageStartingWith("memory ");
    }

    @Test
    void whatIsWrittenReadsBackAndWhatIsDescribedIsNeverMore() {
        Random random = new Random(1);
        for (int i = 0; i < 10_000; i++) {
            long bytes = (long) random.nextInt(1 << 20) << random.nextInt(36);
            int millis = random.nextInt(1_000_000);
            assertThat(Quantities.parseBytes("memory", Quantities.formatBytes(bytes)))
                    .isEqualTo(bytes);
            assertThat(Quantities.parseBytes("memory", Quantities.describeBytes(bytes)))
                    .isLessThanOrEqualTo(bytes);
            assertThat(Quantities.parseMillis("cpu", Quantities.formatMillis(millis)))
                    .isEqualTo(millis);
        }
    }
}
