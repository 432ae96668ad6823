package io.tarn.agent.health;

import io.tarn.agent.accelerators.Accelerators;
import io.tarn.agent.accelerators.Discovery;
import io.tarn.agent.keeper.Scripts;
import io.tarn.agent.v1.Health;
import io.tarn.agent.v1.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Measures and checks a real machine, one program at a time. For use by one thread, which it blocks. */
public final class Examination {
    private final Measure measure;
    private final Discovery discovery;
    private final List<Check> checks = new ArrayList<>();
    private Host measured = Host.getDefaultInstance();
    private Accelerators accelerators = Accelerators.NONE;

    /** All of the host but its accelerators. */
    public interface Measure {
        Host take() throws IOException;
    }

    public record Findings(Host host, Health health) {}

    /** @param folders those whose disks must not fill */
    public Examination(Measure measure, Discovery discovery, HealthOptions options, List<Path> folders, Scripts scripts)
            throws IOException {
        this.measure = measure;
        this.discovery = discovery;
        Set<Object> disks = new HashSet<>();
        for (Path folder : folders) {
            if (disks.add(Files.getAttribute(folder, "unix:dev"))) {
                checks.add(new DiskCheck(folder, options.leastFreeBytes(), folder.toFile()::getUsableSpace));
            }
        }
        options.programs().forEach(program -> checks.add(new ProgramCheck(scripts, program, options.timeout())));
    }

    /** As at the agent's start. */
    Findings afresh() throws IOException, InterruptedException {
        measured = measure.take();
        accelerators = accelerators.measuredAfresh(discovery.survey());
        return check();
    }

    Findings again() throws InterruptedException {
        accelerators = accelerators.after(discovery.survey());
        return check();
    }

    private Findings check() throws InterruptedException {
        Health.Builder health = Health.newBuilder().addAllFaults(accelerators.faults());
        for (Check check : checks) {
            check.run().ifPresent(health::addFaults);
        }
        return new Findings(accelerators.addTo(measured), health.build());
    }
}
