package io.tarn.agent.health;

import io.tarn.agent.accelerators.Sight;
import io.tarn.agent.accelerators.Watch;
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
    private final Watch accelerators;
    private final List<Check> checks = new ArrayList<>();
    private Host measured = Host.getDefaultInstance();

    /** All of the host but its accelerators. */
    public interface Measure {
        Host take() throws IOException;
    }

    public record Findings(Host host, Health health) {}

    /** @param folders those whose disks must not fill */
    public Examination(Measure measure, Watch accelerators, HealthOptions options, List<Path> folders, Scripts scripts)
            throws IOException {
        this.measure = measure;
        this.accelerators = accelerators;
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
        return check(accelerators.afresh());
    }

    Findings again() throws InterruptedException {
        return check(accelerators.forHealth());
    }

    private Findings check(Sight sight) throws InterruptedException {
        Health.Builder health = Health.newBuilder().addAllFaults(sight.faults());
        for (Check check : checks) {
            check.run().ifPresent(health::addFaults);
        }
        return new Findings(sight.addTo(measured), health.build());
    }
}
