package io.tarn.job.runs;

import io.tarn.agent.v1.RunSpec;
import io.tarn.kit.rules.Rule;
import io.tarn.scheduler.model.Device;
import java.util.List;

/** Tells each rank of a job what to run, on which devices, and where its peers are. */
@Rule
public final class RunSpecs {
    private RunSpecs() {}

    /**
     * Sets the rank, the accelerators' indexes and UUIDs, the command and the environment.
     *
     * @param base has the rest: ids, number, project, pool, user, amounts, time limit and folder
     */
    public static RunSpec forRank(RunSpec base, JobRun run, int rank) {
        List<Device> devices = run.slots().get(rank).devices();
        RunSpec.Builder spec = base.toBuilder()
                .setRank(rank)
                .addAllSecretNames(run.request().getSecretsList())
                .clearAcceleratorIndexes()
                .addAllAcceleratorIndexes(devices.stream().map(Device::index).toList())
                .clearCommand()
                .addAllCommand(Bootstrap.command(run.request()))
                .putAllEnvironment(RankVariables.of(run, rank))
                .putAllEnvironment(BatchVariables.of(base, run, rank))
                .putAllEnvironment(run.request().getEnvironmentMap())
                .putAllEnvironment(Bootstrap.variables(run.request()));
        if (devices.stream().noneMatch(device -> device.uuid().isEmpty())) {
            spec.addAllAcceleratorUuids(devices.stream().map(Device::uuid).toList());
        }
        if (run.request().hasIdleTimeout()) {
            spec.setIdleTimeout(run.request().getIdleTimeout());
        }
        return spec.build();
    }
}
