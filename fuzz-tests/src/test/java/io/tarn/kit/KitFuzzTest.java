package io.tarn.kit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.contracts.Refusal;
import io.tarn.fuzz.Damage;
import io.tarn.fuzz.Fuzzing;
import io.tarn.kit.api.Page;
import io.tarn.kit.store.Retentions;
import java.util.Base64;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class KitFuzzTest extends Fuzzing {
    private static final String TOKEN =
            Page.of(1, "", "jobs").slice(List.of(41, 40), key -> key).nextPageToken();

    @Property
    void aCidrReadsBackAndHoldsTheAddressThatItWasWrittenWith(
            @ForAll("ranges") String text, @ForAll("addresses") String address) {
        unlessRefused(IllegalArgumentException.class, () -> new Cidr(text)).ifPresent(range -> {
            Cidr again = new Cidr(range.toString());
            assertThat(again).hasToString(range.toString());
            assertThat(range.contains(text.substring(0, text.indexOf('/')))).isTrue();
            assertThat(again.contains(address)).isEqualTo(range.contains(address));
        });
    }

    @Property
    void aPageTokenGivesAKeyThatTheDatabaseTakes(@ForAll("tokens") String token) {
        unlessRefused(Refusal.class, () -> Page.of(1, token, "jobs")).ifPresent(page -> {
            assertThat(page.afterText()).doesNotContain("\0");
            unlessRefused(Refusal.class, () -> page.afterNumber(0));
        });
    }

    @Property
    void aRetentionIsADayOrMore(@ForAll("retentions") String text) {
        unlessRefused(IllegalArgumentException.class, () -> Retentions.parse("TARN_KEPT", text))
                .flatMap(kept -> kept)
                .ifPresent(kept -> assertThat(kept.toDays()).isPositive());
    }

    @Provide
    Arbitrary<String> ranges() {
        return Damage.to("10.0.0.0/16", "0.0.0.0/0", "fd00:1::/64", "::ffff:a00:1/120", "::1/128");
    }

    @Provide
    Arbitrary<String> addresses() {
        return Damage.to("10.0.3.4", "fd00:1::7", "fe80::1%1", "::ffff:10.0.0.1");
    }

    /** Damaged as it is, or inside its encoding. */
    @Provide
    Arbitrary<String> tokens() {
        return Arbitraries.oneOf(
                Damage.to(TOKEN),
                Damage.to(new String(Base64.getUrlDecoder().decode(TOKEN), UTF_8))
                        .map(text -> Base64.getUrlEncoder().encodeToString(text.getBytes(UTF_8))));
    }

    @Provide
    Arbitrary<String> retentions() {
        return Damage.to("365d", "48h", "P90DT1H", "86400000ms", "forever");
    }
}
