package io.tarn.node.runs;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Timestamp;
import io.tarn.agent.v1.RunEnd;
import io.tarn.events.v1.RunEnded;
import java.time.Instant;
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
