package io.tarn.cli.local;

import io.tarn.agent.Agent;
import io.tarn.api.v1.GetNodeRequest;
import io.tarn.api.v1.ListMachinesRequest;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.MachineServiceGrpc;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Api;
import io.tarn.cli.api.Refusals;
import io.tarn.cli.output.Cells;
import io.tarn.local.home.Layout;
import io.tarn.local.processes.ProcessTable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "down", description = "Stop the installation on this machine, keeping its data.")
public final class DownCommand implements Callable<Integer> {
    private final Session session;
    private final Shell shell;
    private final Layout home;
    private final ProcessTable table;

    @Option(
            names = "--force",
            description =
                    "Stop even with jobs running. This machine's are stopped, and run again after the next 'tarn up'.")
    boolean force;

    public DownCommand(Session session) {
        this.session = session;
        this.shell = session.shell();
        this.home = session.home();
        this.table = new ProcessTable(home);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!Files.isDirectory(home.run())) {
            shell.print("Tarn is not running.");
            return 0;
        }
        HomeLock.holding(home, shell, () -> {
            boolean running =
                    table.entries().stream().anyMatch(entry -> entry.living().isPresent());
            if (!force) {
                refuseIfJobsRun();
            }
            table.stopAll();
            int stopped = Agent.livingRuns(home.localAgent());
            Agent.endRuns(home.localAgent());
            if (stopped > 0) {
                shell.print("Stopped " + Cells.count(stopped, "job")
                        + ", to run again from the beginning after the next" + " 'tarn up'.");
            }
            shell.print(
                    running ? "Tarn has stopped. Its data is kept in " + home.root() + "." : "Tarn is not running.");
        });
        return 0;
    }

    private void refuseIfJobsRun() {
        int jobs = askControlPlane().orElseGet(() -> Agent.livingRuns(home.localAgent()));
        if (jobs > 0) {
            throw new Failure((jobs == 1 ? "1 job is" : jobs + " jobs are")
                    + " running. Wait, or use 'tarn down --force': it stops this machine's jobs, and they run again"
                    + " from the beginning after the next 'tarn up'.");
        }
    }

    /** How many jobs real machines hold; empty if the control plane cannot say. */
    private Optional<Integer> askControlPlane() {
        boolean answering = List.of("gateway", "node-service").stream()
                .allMatch(name -> table.find(name)
                        .filter(entry -> entry.health() == ProcessTable.Health.UP)
                        .isPresent());
        if (!answering) {
            return Optional.empty();
        }
        ListMachinesRequest inPools =
                ListMachinesRequest.newBuilder().setState(Machine.State.IN_POOL).build();
        try (Api api = new Api(session.signIns().localAdmin(), shell)) {
            return Optional.of(api.list(MachineServiceGrpc.getListMachinesMethod(), inPools).getMachinesList().stream()
                    .filter(machine -> !machine.getSimulated())
                    .mapToInt(machine -> jobsOn(machine, api))
                    .sum());
        } catch (RuntimeException e) {
            // Whatever is wrong with it, it must still be possible to stop it.
            return Optional.empty();
        }
    }

    private int jobsOn(Machine machine, Api api) {
        if (!machine.getConnected() && Agent.machineId(home.localAgent()).equals(Optional.of(machine.getId()))) {
            return Agent.livingRuns(home.localAgent());
        }
        GetNodeRequest node = GetNodeRequest.newBuilder()
                .setProject(machine.getProject())
                .setPool(machine.getPool())
                .setNode(machine.getName())
                .build();
        return Refusals.unless(Reason.NOT_FOUND, () -> api.read(NodeServiceGrpc.getGetNodeMethod(), node))
                .map(Node::getJobIdsCount)
                .orElse(0);
    }
}
