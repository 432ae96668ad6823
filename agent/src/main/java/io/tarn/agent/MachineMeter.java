package io.tarn.agent;

import io.tarn.agent.accelerators.Watch;
import io.tarn.agent.host.HostMeter;
import io.tarn.agent.session.Loop;
import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.Reading;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Takes a real machine's readings on a thread of its own, so that a slow disk or driver holds up nothing else. */
final class MachineMeter implements AutoCloseable {
    private final Watch accelerators;
    private final HostMeter host;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(Loop.daemons("readings"));

    MachineMeter(Watch accelerators, Path jobsFolder) {
        this.accelerators = accelerators;
        this.host = new HostMeter(Path.of("/proc"), jobsFolder);
    }

    CompletableFuture<Reading> read(Duration patience) {
        CompletableFuture<Reading> reading = new CompletableFuture<>();
        thread.execute(() -> {
            try {
                List<AcceleratorReading> devices = accelerators.forReading(patience);
                reading.complete(host.read().addAllAccelerators(devices).build());
            } catch (InterruptedException | ExecutionException | RuntimeException e) {
                reading.completeExceptionally(e);
            }
        });
        return reading;
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
