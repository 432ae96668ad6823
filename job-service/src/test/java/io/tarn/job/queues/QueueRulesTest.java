package io.tarn.job.queues;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.TextFormat;
import com.google.protobuf.util.FieldMaskUtil;
import io.tarn.api.v1.QueueSettings;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.contracts.Refusal;
import io.tarn.scheduler.model.Demand;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueueRulesTest {
    private static final Demand TWO_NODES = Demand.of(4000, 1L << 30, 2000).withNodeCount(2);

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "weight: 1001 | settings.weight",
                "weight: -1 | settings.weight",
                "dedicated: true | settings.dedicated",
                "limit { jobs: -1 } | settings.limit.jobs",
                "user_limit { memory: \"much\" } | settings.userLimit.memory",
                "max_time_limit { } | settings.maxTimeLimit",
                "default_time_limit { seconds: 2 } max_time_limit { seconds: 1 } | settings.defaultTimeLimit"
            })
    void aBadSettingIsNamed(String settings, String field) {
        assertThatThrownBy(() -> QueueRules.of("q", settings(settings))).hasMessageStartingWith(field + " ");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "limit { gpu: \"3\" } | limit.gpu | 4 GPUs, and queue 'q' allows at most 3 GPUs",
                "user_limit { cpu: \"7.5\" } | userLimit.cpu | 8 CPUs, and queue 'q' allows at most 7.5 CPUs for one user",
                "limit { memory: \"1Gi\" } | limit.memory | 2Gi of memory",
                "max_priority: 0 | maxPriority | priority 1,",
                "max_time_limit { seconds: 3600 } | maxTimeLimit | 1h30m, and queue 'q' allows at most 1h."
            })
    void aJobThatIsAlonePastALimitIsRefused(String settings, String limit, String words) throws IOException {
        QueueRules queue = QueueRules.of("q", settings(settings));
        SubmitJobRequest job = TextFormat.parse("priority: 1 time_limit { seconds: 5400 }", SubmitJobRequest.class);

        assertThatThrownBy(() -> queue.admit(job, TWO_NODES).orThrow())
                .hasMessageContaining(words)
                .isInstanceOfSatisfying(Refusal.class, refusal -> {
                    assertThat(refusal.reason()).isEqualTo(Reason.OVER_QUEUE_LIMIT);
                    assertThat(refusal.values()).containsEntry("limit", limit);
                });
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "limit { jobs: 0 gpu: \"4\" } | 0",
                "max_time_limit { seconds: 60 } | 60",
                "max_time_limit { seconds: 60 } default_time_limit { seconds: 5 } | 5"
            })
    void aJobWithNoTimeLimitGetsItsQueues(String settings, long seconds) throws IOException {
        SubmitJobRequest admitted = QueueRules.of("q", settings(settings))
                .admit(SubmitJobRequest.getDefaultInstance(), TWO_NODES)
                .orThrow();

        assertThat(admitted.hasTimeLimit()).isEqualTo(seconds > 0);
        assertThat(admitted.getTimeLimit().getSeconds()).isEqualTo(seconds);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "'' | nodes: \"b\" limit { gpu: \"3\" } | nodes: \"b\" limit { jobs: 1 gpu: \"3\" } max_priority: 5",
                "'' | max_priority: 0 | nodes: \"a\" limit { jobs: 1 gpu: \"2\" } max_priority: 0",
                "limit.jobs,max_priority | weight: 9 | nodes: \"a\" limit { gpu: \"2\" }",
                "limit,nodes | limit { cpu: \"1\" } | limit { cpu: \"1\" } max_priority: 5",
                "limit | weight: 9 | nodes: \"a\" max_priority: 5",
                "* | weight: 9 | weight: 9"
            })
    void anUpdateChangesWhatItsMaskNamesOrElseWhatItSets(String mask, String asked, String expected)
            throws IOException {
        QueueSettings stored = settings("nodes: 'a' limit { jobs: 1 gpu: '2' } max_priority: 5");

        assertThat(QueueEdits.apply(stored, settings(asked), FieldMaskUtil.fromString(mask)))
                .isEqualTo(settings(expected));
    }

    @Test
    void aMaskThatNamesNoSettingIsRefused() {
        QueueSettings none = QueueSettings.getDefaultInstance();

        assertThatThrownBy(() -> QueueEdits.apply(none, none, FieldMaskUtil.fromString("limit.colour")))
                .hasMessageContaining("'limit.colour'");
    }

    private static QueueSettings settings(String text) throws IOException {
        return TextFormat.parse(text, QueueSettings.class);
    }
}
