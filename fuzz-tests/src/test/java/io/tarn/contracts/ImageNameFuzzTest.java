package io.tarn.contracts;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.fuzz.Damage;
import io.tarn.fuzz.Fuzzing;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ImageNameFuzzTest extends Fuzzing {
    @Property
    void whatAnEngineIsGivenStartsWithAHostAndIsOneWord(@ForAll("names") String text) {
        unlessRefused(Refusal.class, () -> ImageName.parse(text))
                .ifPresent(name -> assertThat(name.toString())
                        .matches("(localhost|\\w[\\w-]*\\.[\\w.-]+)(:\\d+)?/[\\w./:@-]+")
                        .endsWith(text));
    }

    @Provide
    Arbitrary<String> names() {
        return Damage.to(
                "ubuntu", "a/b:1.2", "example.com:5000/a_b/c", "localhost/x@sha256:" + "0".repeat(64), "oci:a");
    }
}
