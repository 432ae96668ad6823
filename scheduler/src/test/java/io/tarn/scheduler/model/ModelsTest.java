package io.tarn.scheduler.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelsTest {
    @ParameterizedTest
    @CsvSource({
        "a100, NVIDIA A100-SXM4-80GB, true",
        "A100 80GB, NVIDIA A100-SXM4-80GB, true",
        "a100_80gb, NVIDIA A100-SXM4-80GB, true",
        "rtx4090, GeForce RTX 4090, true",
        "rtx 4090, RTX4090, true",
        "910b, Ascend 910B, true",
        "a10, NVIDIA A100-SXM4-80GB, false",
        "a100, NVIDIA A10, false",
        "a100 40gb, NVIDIA A100-SXM4-80GB, false",
        "-, Tesla T4, false",
        "t4, '', false"
    })
    void aModelIsMatchedByWholeWords(String asked, String model, boolean matches) {
        assertThat(Models.matches(asked, model)).isEqualTo(matches);
    }
}
