package io.tarn.node.runs;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Duration;
import com.google.protobuf.Timestamp;
import io.tarn.agent.v1.RunEnd;
import io.tarn.api.v1.RunUsage;
import io.tarn.api.v1.Spread;
import io.tarn.events.v1.RunEnded;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunEndingTest {
    @ParameterizedTest
    @CsvSource({
        "EXITED,,EXITED",
        "EXITED,INTERRUPTED,EXITED",
        "STOPPED,INTERRUPTED,INTERRUPTED",
        "STOPPED,CANCELLED,CANCELLED",
        "STOPPED,,INTERRUPTED",
        "LOST,,LOST"
    })
    void aStoppedRunEndsForTheReasonThatItWasStopped(
            RunEnd.Cause reported, RunEnded.Cause asked, RunEnded.Cause cause) {
        assertThat(RunEnding.of(
                                RunEnd.newBuilder()
                                        .setCause(reported)
                                        .setExitCode(0)
                                        .build(),
                                Optional.ofNullable(asked))
                        .getCause())
                .isEqualTo(cause);
    }

    @Test
    void usageGoesWithTheEndUnlessItIsNonsense() {
        RunUsage sound =
                RunUsage.newBuilder().setCpuSeconds(2).setOutOfMemory(true).build();
        RunEnd.Builder end = RunEnd.newBuilder().setCause(RunEnd.Cause.TIME_LIMIT);

        assertThat(RunEnding.of(end.build(), Optional.empty()).hasUsage()).isFalse();
        assertThat(RunEnding.of(end.setUsage(sound).build(), Optional.empty()).getUsage())
                .isEqualTo(sound);
        for (RunUsage.Builder nonsense : List.of(
                sound.toBuilder().setCpuSeconds(-1),
                sound.toBuilder().setMemoryBytes(Spread.newBuilder().setPeak(Double.NaN)),
                sound.toBuilder().setDuration(Duration.newBuilder().setSeconds(Long.MAX_VALUE)),
                sound.toBuilder()
                        .addAccelerators(RunUsage.AcceleratorUse.newBuilder().setUuid("\0")))) {
            assertThat(RunEnding.of(end.setUsage(nonsense).build(), Optional.empty())
                            .build())
                    .isEqualTo(RunEnded.newBuilder()
                            .setCause(RunEnded.Cause.TIME_LIMIT)
                            .build());
        }
    }

    @Test
    void anExitWithNoCodeCannotPassForASuccess() {
        assertThat(RunEnding.of(
                                RunEnd.newBuilder()
                                        .setCause(RunEnd.Cause.EXITED)
                                        .build(),
                                Optional.empty())
                        .getCause())
                .isEqualTo(RunEnded.Cause.LOST);
    }

    @ParameterizedTest
    @CsvSource({"150,150", "50,100", "250,200", "9223372036854775807,200"})
    void anAgentsClockIsBelievedOnlyBetweenAssignmentAndNow(long reported, long believed) {
        assertThat(RunEnding.plausible(
                        Timestamp.newBuilder().setSeconds(reported).build(),
                        Instant.ofEpochSecond(100),
                        Instant.ofEpochSecond(200)))
                .isEqualTo(Instant.ofEpochSecond(believed));
    }
}
