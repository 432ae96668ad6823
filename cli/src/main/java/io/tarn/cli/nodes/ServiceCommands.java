package io.tarn.cli.nodes;

import io.tarn.api.v1.DisableAcceleratorRequest;
import io.tarn.api.v1.DrainNodesRequest;
import io.tarn.api.v1.EnableAcceleratorRequest;
import io.tarn.api.v1.OperationServiceGrpc;
import io.tarn.api.v1.ResumeNodesRequest;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.operations.Launch;
import io.tarn.cli.options.Converters;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The subcommands of {@code tarn node} that take nodes or accelerators out of service, and put them back. */
public final class ServiceCommands {
    private static final String NODES = "Names of nodes in one pool. All are taken, or none.";

    private ServiceCommands() {}

    @Command(
            name = "drain",
            description = {
                "Stop placing jobs on nodes, and wait until they are empty.",
                "They stay PAUSED until they are resumed."
            },
            footer = {"%nExample:", "  tarn node drain gpu-3 --deadline 2h -m 'New fan on Friday'"})
    public static final class Drain implements Runnable {
        private final Session session;

        @Parameters(paramLabel = "NODE", arity = "1..*", description = NODES)
        private List<String> nodes = new ArrayList<>();

        @Option(
                names = "--deadline",
                paramLabel = "TIME",
                converter = Converters.Time.class,
                description = "Interrupt and requeue the jobs that are left after this long.")
        private @Nullable Duration deadline;

        @Option(names = "--force", order = 51, description = "Interrupt and requeue the jobs now.")
        private boolean force;

        @Option(
                names = {"-m", "--comment"},
                paramLabel = "TEXT",
                description = "The nodes' comment, until they are resumed.")
        private String comment = "";

        @Mixin
        private final Launch launch = new Launch();

        public Drain(Session session) {
            this.session = session;
        }

        @Override
        public void run() {
            if (force && deadline != null) {
                throw Failure.usage("Give --deadline or --force, not both.");
            }
            DrainNodesRequest.Builder request = DrainNodesRequest.newBuilder()
                    .addAllNodes(nodes)
                    .setForce(force)
                    .setComment(comment);
            if (deadline != null) {
                request.getDeadlineBuilder().setSeconds(deadline.toSeconds());
            }
            launch.atOnce(session, OperationServiceGrpc.getDrainNodesMethod(), request.build());
        }
    }

    @Command(
            name = "resume",
            description = "Return to service nodes that are draining, drained or kept out for flapping.")
    public static final class Resume implements Runnable {
        private final Session session;

        @Parameters(paramLabel = "NODE", arity = "1..*", description = NODES)
        private List<String> nodes = new ArrayList<>();

        @Mixin
        private final Launch launch = new Launch();

        public Resume(Session session) {
            this.session = session;
        }

        @Override
        public void run() {
            ResumeNodesRequest request =
                    ResumeNodesRequest.newBuilder().addAllNodes(nodes).build();
            launch.atOnce(session, OperationServiceGrpc.getResumeNodesMethod(), request);
        }
    }

    @Command(
            name = "disable-accelerator",
            description = {"Take one accelerator of each node out of service.", "The rest of the node goes on working."
            })
    public static final class DisableAccelerator implements Runnable {
        private final Session session;

        @Parameters(paramLabel = "NODE", arity = "1..*", description = NODES)
        private List<String> nodes = new ArrayList<>();

        @Option(
                names = "--accelerator",
                paramLabel = "INDEX|UUID",
                required = true,
                description = "Which one, as 'tarn node show' lists them. Required.")
        private String accelerator = "";

        @Option(
                names = "--force",
                order = 51,
                description = "Interrupt and requeue the jobs that use it, rather than wait for them.")
        private boolean force;

        @Mixin
        private final Launch launch = new Launch();

        public DisableAccelerator(Session session) {
            this.session = session;
        }

        @Override
        public void run() {
            DisableAcceleratorRequest request = DisableAcceleratorRequest.newBuilder()
                    .addAllNodes(nodes)
                    .setAccelerator(accelerator)
                    .setForce(force)
                    .build();
            launch.atOnce(session, OperationServiceGrpc.getDisableAcceleratorMethod(), request);
        }
    }

    @Command(name = "enable-accelerator", description = "Return one accelerator of each node to service.")
    public static final class EnableAccelerator implements Runnable {
        private final Session session;

        @Parameters(paramLabel = "NODE", arity = "1..*", description = NODES)
        private List<String> nodes = new ArrayList<>();

        @Option(
                names = "--accelerator",
                paramLabel = "INDEX|UUID",
                required = true,
                description = "Which one, as 'tarn node show' lists them. Required.")
        private String accelerator = "";

        @Mixin
        private final Launch launch = new Launch();

        public EnableAccelerator(Session session) {
            this.session = session;
        }

        @Override
        public void run() {
            EnableAcceleratorRequest request = EnableAcceleratorRequest.newBuilder()
                    .addAllNodes(nodes)
                    .setAccelerator(accelerator)
                    .build();
            launch.atOnce(session, OperationServiceGrpc.getEnableAcceleratorMethod(), request);
        }
    }
}
