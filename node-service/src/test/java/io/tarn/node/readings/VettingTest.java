package io.tarn.node.readings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.Held;
import io.tarn.api.v1.NodeReading;
import io.tarn.api.v1.Reading;
import io.tarn.api.v1.RunReading;
import io.tarn.node.readings.Vetting.KnownRun;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class VettingTest {
    @Test
    void onlyTheNodesOwnRunsAreKeptOnceEachWithWhatTheyHold() {
        Reading said = Reading.newBuilder()
                .addRuns(run("foreign"))
                .addRuns(run("a").setJob("forged").setUser("forged"))
                .addRuns(run("a"))
                .addAccelerators(AcceleratorReading.newBuilder().addAllRunIds(List.of("foreign", "a", "a")))
                .build();

        NodeReading.Builder vetted = Vetting.vet(
                said,
                Instant.EPOCH,
                List.of(known("unmeasured", true, 1), known("a", false, 2), known("starting", false, 3)));

        assertThat(vetted.getReading().getRunsList())
                .map(RunReading::getJob, RunReading::getUser, RunReading::hasCpuMillis)
                .containsExactly(tuple("job-unmeasured", "ada", false), tuple("job-a", "ada", true));
        assertThat(vetted.getHeldList()).map(Held::getCpuMillis).containsExactly(1, 2);
        assertThat(vetted.getReading().getAccelerators(0).getRunIdsList()).containsExactly("a");
    }

    @Test
    void textIsMadePlainAndWhatCannotBeTrueBecomesUnknown() {
        AcceleratorReading.Builder device = AcceleratorReading.newBuilder()
                .setUuid("GPU\0-\n1")
                .setModel("é".repeat(500))
                .setUtilizationPercent(101)
                .setPowerWatts(Double.NaN)
                .setMemoryUsedBytes(0)
                .setTemperatureCelsius(-5);
        Reading said = Reading.newBuilder()
                .setCpuMillis(-1)
                .addAccelerators(device)
                .addAccelerators(device)
                .build();

        Reading vetted = Vetting.vet(said, Instant.EPOCH, List.of()).getReading();

        assertThat(vetted.hasCpuMillis()).isFalse();
        assertThat(vetted.getAcceleratorsList())
                .containsExactly(AcceleratorReading.newBuilder()
                        .setUuid("GPU - 1")
                        .setModel("é".repeat(128))
                        .setMemoryUsedBytes(0)
                        .setTemperatureCelsius(-5)
                        .build());
    }

    @Test
    void aReadingHasLimits() {
        Reading.Builder full = Reading.newBuilder()
                .addAllAccelerators(
                        Collections.nCopies(Vetting.MOST_ACCELERATORS, AcceleratorReading.getDefaultInstance()));

        assertThat(Vetting.isWithinLimits(full.build())).isTrue();
        assertThat(Vetting.isWithinLimits(full.clone()
                        .addRuns(run("x".repeat(Vetting.LARGEST_BYTES)))
                        .build()))
                .isFalse();
        assertThat(Vetting.isWithinLimits(full.addAccelerators(AcceleratorReading.getDefaultInstance())
                        .build()))
                .isFalse();
    }

    private static RunReading.Builder run(String id) {
        return RunReading.newBuilder().setRunId(id).setCpuMillis(500);
    }

    private static KnownRun known(String id, boolean started, int cpuMillis) {
        return new KnownRun(
                id,
                "job-" + id,
                "ada",
                started,
                Held.newBuilder().setCpuMillis(cpuMillis).build());
    }
}
