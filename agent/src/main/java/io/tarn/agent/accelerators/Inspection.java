package io.tarn.agent.accelerators;

import io.tarn.agent.host.Disk;
import io.tarn.agent.keeper.Scripts;
import io.tarn.agent.session.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** One look at this host's accelerators, with no agent. */
public final class Inspection {
    private Inspection() {}

    public static Sight take(AcceleratorOptions options, Duration timeout, Consumer<String> log)
            throws InterruptedException {
        try {
            Path folder = Files.createTempDirectory("tarn-inspect");
            try (Watch watch = new Watch(options, Scripts.install(folder), timeout, log)) {
                return watch.afresh();
            } finally {
                Disk.deleteTrees(List.of(folder));
            }
        } catch (IOException e) {
            throw Outcome.ofFiles(e);
        }
    }
}
