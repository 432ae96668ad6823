package io.tarn.agent.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.simulation.SimulatedLog.Position;
import io.tarn.agent.v1.LogChunk;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SimulatedLogTest {
    @Test
    void saysThatItIsSimulatedAndThenHowFarItHasCome() {
        SimulatedLog log = new SimulatedLog(Duration.ofSeconds(5), Duration.ofSeconds(40));

        LogChunk first = log.chunk("run", Position.START, Duration.ofSeconds(9));
        LogChunk second = log.chunk("run", Position.START.after(first), Duration.ofSeconds(10));

        assertThat(first.getData().toStringUtf8())
                .startsWith("This run is simulated")
                .endsWith("\nstep 1  elapsed 0:00:05  12.500% done\n");
        assertThat(second.getOffset()).isEqualTo(first.getData().size());
        assertThat(second.getData().toStringUtf8()).isEqualTo("step 2  elapsed 0:00:10  25.000% done\n");
    }

    @Test
    void theLongestRunAtTheFastestPaceWritesUnderTwoMebibytes() {
        Duration longest = Duration.ofSeconds(999_999_999);
        SimulatedLog log = new SimulatedLog(Duration.ofSeconds(1), longest);

        Position position = Position.START;
        while (log.hasMore(position, longest)) {
            LogChunk chunk = log.chunk("run", position, longest);
            assertThat(chunk.getData().size()).isBetween(1, 512 << 10);
            position = position.after(chunk);
        }

        assertThat(position.bytes()).isLessThan(2 << 20);
        assertThat(Stream.of(999, 1000, 1001, 2001).map(line -> log.timeOf(line).toSeconds()))
                .containsExactly(999L, 1000L, 1002L, 3004L);
    }
}
