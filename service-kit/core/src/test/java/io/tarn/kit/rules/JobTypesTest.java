package io.tarn.kit.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.api.v1.JobType;
import io.tarn.api.v1.Pool;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JobTypesTest {
    @Test
    void aPoolHasAtLeastOneTypeAndEachOnce() {
        assertThat(JobTypes.checked(List.of(JobType.NOTEBOOK, JobType.TRAINING, JobType.NOTEBOOK)))
                .containsExactly(JobType.TRAINING, JobType.NOTEBOOK);
        assertThatThrownBy(() -> JobTypes.checked(List.of())).hasMessageContaining("one or more");
        assertThatThrownBy(() -> JobTypes.checked(List.of(JobType.JOB_TYPE_UNSPECIFIED)))
                .hasMessageContaining("one or more");
    }

    @Test
    void aJobWithNoTypeIsForTraining() {
        Pool serving = Pool.newBuilder().addJobTypes(JobType.INFERENCE).build();

        assertThat(JobTypes.check(serving, JobType.INFERENCE)).isEmpty();
        assertThat(JobTypes.check(serving, JobType.JOB_TYPE_UNSPECIFIED)
                        .orElseThrow()
                        .values())
                .isEqualTo(Map.of("type", "TRAINING", "allowed", "INFERENCE"));
    }

    @Test
    void aPoolThatListsNoTypesTakesAll() {
        assertThat(JobTypes.ALL)
                .allMatch(
                        type -> JobTypes.check(Pool.getDefaultInstance(), type).isEmpty());
    }
}
