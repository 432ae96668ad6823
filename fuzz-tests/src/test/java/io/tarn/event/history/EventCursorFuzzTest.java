package io.tarn.event.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.contracts.Refusal;
import io.tarn.fuzz.Damage;
import io.tarn.fuzz.Fuzzing;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class EventCursorFuzzTest extends Fuzzing {
    private static final String POOL = "1a2b3c4d-0000-4000-8000-000000000000";

    @Property
    void aCursorIsWithinTheHistory(@ForAll("cursors") String cursor) {
        unlessRefused(Refusal.class, () -> Cursors.start(POOL, cursor, 10, 500))
                .ifPresent(start -> assertThat(start).isBetween(0L, 500L));
    }

    @Provide
    Arbitrary<String> cursors() {
        return Damage.to(Cursors.of(POOL, 41), "0");
    }
}
