package io.tarn.job.logs;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.contracts.Refusal;
import io.tarn.fuzz.Damage;
import io.tarn.fuzz.Fuzzing;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class LogCursorFuzzTest extends Fuzzing {
    @Property
    void aCursorReadsBack(@ForAll("cursors") String cursor) {
        unlessRefused(Refusal.class, () -> LogPosition.parse(cursor))
                .ifPresent(position ->
                        assertThat(LogPosition.parse(position.cursor())).isEqualTo(position));
    }

    @Provide
    Arbitrary<String> cursors() {
        return Damage.to("1.4096", "0.0");
    }
}
