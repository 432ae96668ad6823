package io.tarn.event.consumption;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.api.v1.Consumption;
import io.tarn.api.v1.JobConsumption;
import io.tarn.contracts.Refusal;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RankingTest {
    private static final List<JobConsumption> JOBS =
            List.of(job("e", 0, 1, 1), job("d", 0, 1, 1), job("c", 0, 8, 2), job("b", 1, 1, 2), job("a", 0, 2, 9));

    @ParameterizedTest
    @CsvSource({"'', 0, b c a d e", "accelerators, 1, b", "CPU, 0, c a b d e", "memory, 4, a b c d"})
    void theLargestComeFirstAndTiesGoByTheOtherAmountsAndThenById(String orderBy, int limit, String order) {
        assertThat(Ranking.of(orderBy, limit).top(JOBS))
                .map(JobConsumption::getJob)
                .containsExactly(order.split(" "));
    }

    @ParameterizedTest
    @CsvSource({"price, 0, orderBy", "cpu, -1, limit", "cpu, 1001, jobs a ranking"})
    void badInputIsRefusedByName(String orderBy, int limit, String named) {
        assertThatThrownBy(() -> Ranking.of(orderBy, limit))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(named);
    }

    private static JobConsumption job(String id, int accelerators, int cpu, int memory) {
        return JobConsumption.newBuilder()
                .setJob(id)
                .setConsumption(Consumption.newBuilder()
                        .setAcceleratorHeldMillis(accelerators)
                        .setCpuHeldMillis(cpu)
                        .setMemoryHeldBytes(memory))
                .build();
    }
}
