package io.tarn.cli.options;

import io.tarn.cli.Failure;
import picocli.CommandLine.Option;

/** What becomes of the jobs on nodes that leave a pool or go out of service. With neither option, such nodes stay. */
public final class RunningJobs {
    @Option(names = "--drain", order = 50, description = "Wait for the jobs that are running on the nodes.")
    private boolean drain;

    @Option(names = "--force", order = 51, description = "Interrupt the jobs that are running on the nodes.")
    private boolean force;

    public boolean drain() {
        if (drain && force) {
            throw Failure.usage("Give --drain or --force, not both.");
        }
        return drain;
    }

    public boolean force() {
        return force;
    }
}
