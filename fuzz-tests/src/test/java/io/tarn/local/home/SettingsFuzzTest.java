package io.tarn.local.home;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.fuzz.Damage;
import io.tarn.fuzz.Fuzzing;
import java.util.Map;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class SettingsFuzzTest extends Fuzzing {
    @Property
    void aSettingsFileGivesVariablesThatAProcessCanHave(@ForAll("files") String text) {
        unlessRefused(LocalFailure.class, () -> Settings.parse(text, "settings.env", Map.of()))
                .ifPresent(settings -> {
                    assertThat(settings.values().keySet()).allMatch(name -> name.startsWith("TARN_"));
                    assertThatCode(() -> new ProcessBuilder().environment().putAll(settings.values()))
                            .doesNotThrowAnyException();
                });
    }

    @Example
    void aNulIsRefusedWithItsLine() {
        assertThatThrownBy(() -> Settings.parse("\nTARN_A=b\0", "settings.env", Map.of()))
                .hasMessageStartingWith("Line 2 of settings.env has a NUL");
    }

    @Provide
    Arbitrary<String> files() {
        return Damage.to("""
                # A comment.
                export TARN_BILLING_ZONE=Asia/Tokyo # another
                TARN_JVM_OPTIONS_GATEWAY = '-Xmx1g -Da=b'
                tarn_kafka_jaas=Module required password="a #b";
                TARN_EMPTY=""
                """);
    }
}
