package io.tarn.node.secrets;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Optional;
import org.junit.jupiter.api.Test;

class SealsTest {
    private final Seals seals = new Seals(Optional.of("a".repeat(32)));
    private final Seals others = new Seals(Optional.of("b".repeat(32)));

    @Test
    void aValueOpensOnlyWithItsKeyAndForItsOwnProjectAndName() {
        byte[] sealed = seals.seal("lab/TOKEN", "pässword");

        assertThat(new String(sealed, ISO_8859_1)).doesNotContain("ssword");
        assertThat(seals.seal("lab/TOKEN", "pässword")).isNotEqualTo(sealed);
        assertThat(seals.open("lab/TOKEN", sealed)).contains("pässword");
        assertThat(seals.open("other/TOKEN", sealed)).isEmpty();
        assertThat(others.open("lab/TOKEN", sealed)).isEmpty();
    }

    @Test
    void aFingerprintDependsOnTheValueAndTheKey() {
        assertThat(seals.fingerprint("one"))
                .isEqualTo(seals.fingerprint("one"))
                .isNotIn(seals.fingerprint("two"), others.fingerprint("one"));
    }

    @Test
    void aMissingOrShortKeyIsNamed() {
        assertThatThrownBy(() -> new Seals(Optional.empty()).seal("lab/TOKEN", "value"))
                .hasMessageContaining("TARN_SECRETS_KEY");
        assertThatThrownBy(() -> new Seals(Optional.of("short"))).hasMessageContaining("at least 32 characters");
    }
}
