package io.tarn.job.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.contracts.Refusal;
import io.tarn.fuzz.Damage;
import io.tarn.fuzz.Fuzzing;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ArrayIndexesFuzzTest extends Fuzzing {
    @Property
    void indexesRiseAndKeepToTheLimit(@ForAll("indexes") String text) {
        unlessRefused(Refusal.class, () -> ArrayIndexes.parse(text, 1_000))
                .ifPresent(indexes ->
                        assertThat(indexes).hasSizeBetween(1, 1_000).isSorted().allMatch(index -> index >= 0));
    }

    @Provide
    Arbitrary<String> indexes() {
        return Damage.to("1,3,5-7", "0-15:4", "0-999", "999999990-999999999:3");
    }
}
