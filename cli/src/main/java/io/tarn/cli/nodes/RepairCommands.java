package io.tarn.cli.nodes;

import io.tarn.api.v1.OperationServiceGrpc;
import io.tarn.api.v1.RebootNodesRequest;
import io.tarn.api.v1.ReplaceNodesRequest;
import io.tarn.api.v1.ResetNodesRequest;
import io.tarn.api.v1.UpgradeDriverRequest;
import io.tarn.cli.Session;
import io.tarn.cli.operations.Launch;
import io.tarn.cli.options.Consent;
import io.tarn.cli.options.RunningJobs;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The subcommands of {@code tarn node} that work on a node's machine. Each shows its plan, and asks first. */
public final class RepairCommands {
    private static final String NODES = "Names of nodes in one pool. All are taken, or none.";

    private RepairCommands() {}

    @Command(
            name = "replace",
            description = {
                "Put spare machines in nodes' seats, and quarantine the old ones.",
                "Waits for a spare, and then for the node's jobs unless given --force. Asks first."
            })
    public static final class Replace implements Runnable {
        private final Session session;

        @Parameters(paramLabel = "NODE", arity = "1..*", description = NODES)
        private List<String> nodes = new ArrayList<>();

        @Mixin
        private final RunningJobs jobs = new RunningJobs();

        @Mixin
        private final Consent consent = new Consent();

        @Mixin
        private final Launch launch = new Launch();

        public Replace(Session session) {
            this.session = session;
        }

        @Override
        public void run() {
            ReplaceNodesRequest request = ReplaceNodesRequest.newBuilder()
                    .addAllNodes(nodes)
                    .setDrain(jobs.drain())
                    .setForce(jobs.force())
                    .build();
            launch.afterAsking(session, OperationServiceGrpc.getReplaceNodesMethod(), request, consent);
        }
    }

    @Command(
            name = "reset",
            description = {
                "Install nodes' operating system afresh, and wipe what jobs have left.",
                "Works on a few nodes at a time, and halts if one fails. Asks first."
            },
            footer = {"%nExample:", "  tarn node reset gpu-1 gpu-2 gpu-3 gpu-4 --max-percent 50 --drain"})
    public static final class Reset implements Runnable {
        private final Session session;

        @Parameters(paramLabel = "NODE", arity = "1..*", description = NODES)
        private List<String> nodes = new ArrayList<>();

        @Option(
                names = "--os",
                paramLabel = "SYSTEM",
                description = "One of those that 'tarn node show' offers; by default the one that each node has.")
        private String os = "";

        @Mixin
        private final Pace pace = new Pace();

        @Mixin
        private final RunningJobs jobs = new RunningJobs();

        @Mixin
        private final Consent consent = new Consent();

        @Mixin
        private final Launch launch = new Launch();

        public Reset(Session session) {
            this.session = session;
        }

        @Override
        public void run() {
            ResetNodesRequest.Builder request = ResetNodesRequest.newBuilder()
                    .addAllNodes(nodes)
                    .setOs(os)
                    .setDrain(jobs.drain())
                    .setForce(jobs.force());
            pace.apply(request::setMaxCount, request::setMaxPercent);
            launch.afterAsking(session, OperationServiceGrpc.getResetNodesMethod(), request.build(), consent);
        }
    }

    @Command(name = "reboot", description = "Reboot nodes, all at once. Asks first.")
    public static final class Reboot implements Runnable {
        private final Session session;

        @Parameters(paramLabel = "NODE", arity = "1..*", description = NODES)
        private List<String> nodes = new ArrayList<>();

        @Mixin
        private final RunningJobs jobs = new RunningJobs();

        @Mixin
        private final Consent consent = new Consent();

        @Mixin
        private final Launch launch = new Launch();

        public Reboot(Session session) {
            this.session = session;
        }

        @Override
        public void run() {
            RebootNodesRequest request = RebootNodesRequest.newBuilder()
                    .addAllNodes(nodes)
                    .setDrain(jobs.drain())
                    .setForce(jobs.force())
                    .build();
            launch.afterAsking(session, OperationServiceGrpc.getRebootNodesMethod(), request, consent);
        }
    }

    @Command(
            name = "upgrade-driver",
            description = {
                "Install an accelerator driver, a few nodes at a time.",
                "Waits for each node's jobs unless given --force. Asks first."
            },
            footer = {"%nExample:", "  tarn node upgrade-driver --pool training --driver 580.95.05 --max-count 2"})
    public static final class UpgradeDriver implements Runnable {
        private final Session session;

        @Parameters(
                paramLabel = "NODE",
                arity = "0..*",
                description = "Names of nodes; by default all of the pool's that have accelerators.")
        private List<String> nodes = new ArrayList<>();

        @Option(
                names = "--driver",
                paramLabel = "VERSION",
                required = true,
                description = "The version, as the agent will report it. Required.")
        private String version = "";

        @Mixin
        private final Pace pace = new Pace();

        @Option(
                names = "--force",
                order = 51,
                description = "Interrupt and requeue each node's jobs when its turn comes.")
        private boolean force;

        @Mixin
        private final Consent consent = new Consent();

        @Mixin
        private final Launch launch = new Launch();

        public UpgradeDriver(Session session) {
            this.session = session;
        }

        @Override
        public void run() {
            UpgradeDriverRequest.Builder request = UpgradeDriverRequest.newBuilder()
                    .addAllNodes(nodes)
                    .setDriverVersion(version)
                    .setForce(force);
            pace.apply(request::setMaxCount, request::setMaxPercent);
            launch.afterAsking(session, OperationServiceGrpc.getUpgradeDriverMethod(), request.build(), consent);
        }
    }
}
