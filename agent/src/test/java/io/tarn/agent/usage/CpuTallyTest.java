package io.tarn.agent.usage;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.RunUsage;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CpuTallyTest {
    @ParameterizedTest
    @CsvSource({"1000, 1004, 1000", "1000, 900, 900", "0, 1004, 1004", "1000, 3000, 3000"})
    void aPeakPassesTheLimitOnlyIfTheLimitDidNotHold(int limit, double sampled, double reported) {
        RunUsage.Builder usage = RunUsage.newBuilder();
        usage.getCpuMillisBuilder().setPeak(sampled);

        assertThat(CpuTally.within(limit, usage.build()).getCpuMillis().getPeak())
                .isEqualTo(reported);
    }
}
