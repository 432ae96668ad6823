package io.tarn.agent.session;

import static io.tarn.agent.FakeNodeService.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.v1.FilePiece;
import io.tarn.agent.v1.Health;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.Provision;
import io.tarn.agent.v1.Provisioned;
import io.tarn.agent.v1.ReadFiles;
import io.tarn.agent.v1.Report;
import io.tarn.agent.v1.Work;
import io.tarn.api.v1.Reading;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ReadingsTest {
    @Test
    void oneThatCannotBeSentAtOnceIsDroppedAndCountedInTheNext() {
        List<Reading> offered = new CopyOnWriteArrayList<>();
        List<Throwable> failures = new CopyOnWriteArrayList<>();
        Counter machine = new Counter();
        try (Loop loop = new Loop("test", failures::add)) {
            Readings readings = new Readings(loop, machine, machine, reading -> {
                offered.add(reading);
                return reading.getCpuMillis() > 3;
            });
            loop.execute(() -> readings.every(Duration.ofMillis(5)));
            soon().until(() -> offered.size() >= 5);
        }

        assertThat(offered.subList(0, 5)).map(Reading::getCpuMillis).containsExactly(1, 2, 3, 4, 5);
        // A turn that comes while one is being taken counts too.
        assertThat(offered.get(3).getDroppedBefore()).isGreaterThanOrEqualTo(3);
        assertThat(offered.get(4).getDroppedBefore()).isLessThan(3);
        assertThat(failures).isEmpty();
    }

    /** A machine with no runs, whose readings are numbered. */
    private static final class Counter implements Machine, Workload {
        private int taken;

        @Override
        public CompletableFuture<Reading> read(Duration patience) {
            return CompletableFuture.completedFuture(
                    Reading.newBuilder().setCpuMillis(++taken).build());
        }

        @Override
        public void read(ReadFiles request, Consumer<FilePiece> answer) {}

        @Override
        public Host host() {
            return Host.getDefaultInstance();
        }

        @Override
        public Health health() {
            return Health.getDefaultInstance();
        }

        @Override
        public void provision(Provision step) {}

        @Override
        public Provisioned lastProvisioned() {
            return Provisioned.getDefaultInstance();
        }

        @Override
        public Collection<String> runIds() {
            return List.of();
        }

        @Override
        public void welcomed(String machineName, Runnable news) {}

        @Override
        public void accept(Work work) {}

        @Override
        public CompletableFuture<Void> prepare(String project) {
            return CompletableFuture.completedFuture(null);
        }

        @Override
        public Report nextReport() {
            return Report.getDefaultInstance();
        }

        @Override
        public void stored(Report report) {}
    }
}
