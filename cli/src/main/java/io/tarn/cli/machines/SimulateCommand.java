package io.tarn.cli.machines;

import io.tarn.agent.simulation.Order;
import io.tarn.agent.simulation.Simulator;
import io.tarn.agent.v1.Provision.Action;
import io.tarn.api.v1.Fault.Kind;
import io.tarn.api.v1.GetMachineRequest;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.MachineServiceGrpc;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.options.Converters;
import io.tarn.cli.output.Output;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "simulate",
        description = {
            "Add approved, simulated machines, or make them go wrong.",
            "They start no process: a job whose command is 'sleep N' lasts N seconds, and any other fails."
        },
        customSynopsis = {
            "tarn machine simulate --flavor=FLAVOR [OPTIONS]",
            "       tarn machine simulate COMMAND MACHINE... [OPTIONS]"
        },
        footer = {
            "%nExamples:",
            "  tarn machine simulate --flavor a100 --count 4 --cpus 64 --memory 512Gi --gpus 8",
            "  tarn machine simulate fault a100-1 --accelerator 3"
        })
public final class SimulateCommand implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Session session;

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Mixin
    private Simulation simulation = new Simulation();

    @Mixin
    private Output output = new Output();

    public SimulateCommand(Session session) {
        this.session = session;
    }

    enum FaultKind {
        DEVICE(Kind.DEVICE_FAULT),
        MISSING_DEVICE(Kind.DEVICE_MISSING),
        DISK_FULL(Kind.DISK_FULL),
        CHECK(Kind.CHECK_FAILED);

        private final Kind reported;

        FaultKind(Kind reported) {
            this.reported = reported;
        }
    }

    static final class FaultKinds extends Converters.Choice<FaultKind> {
        FaultKinds() {
            super(FaultKind.class);
        }
    }

    static final class Steps extends Converters.Choice<Action> {
        Steps() {
            super(Action.class);
        }
    }

    static final class Targets {
        @Parameters(paramLabel = "MACHINE", arity = "1..*", description = "Simulated machines' names or ids.")
        private List<String> machines = List.of();
    }

    @Override
    public Integer call() throws InterruptedException {
        // Were it declared as required, the subcommands would need it too.
        CommandLine command = spec.commandLine();
        if (!command.getParseResult().hasMatchedOption("--flavor")) {
            throw new MissingParameterException(
                    command, spec.findOption("--flavor"), "Missing required option: '--flavor=FLAVOR'");
        }
        simulation.run(session, output);
        return 0;
    }

    @Command(name = "silence", description = "Cut machines off from Tarn. Their runs go on.")
    void silence(@Mixin Targets targets) throws InterruptedException {
        give(new Order.Silence(), targets, "Silenced");
    }

    @Command(name = "revive", description = "End machines' silence, and clear their faults and failures.")
    void revive(@Mixin Targets targets) throws InterruptedException {
        give(new Order.Revive(), targets, "Revived");
    }

    @Command(name = "fault", description = "Give machines a fault.")
    void fault(
            @Mixin Targets targets,
            @Option(
                            names = "--kind",
                            paramLabel = "KIND",
                            converter = FaultKinds.class,
                            defaultValue = "device",
                            description = "device (the default), missing-device, disk-full or check.")
                    FaultKind kind,
            @Option(
                            names = "--accelerator",
                            paramLabel = "N",
                            converter = Converters.Count.class,
                            description = "The index of the device (default 0).")
                    @Nullable
                    Integer accelerator,
            @Option(names = "--persistent", description = "A reboot does not clear it.") boolean persistent)
            throws InterruptedException {
        if (accelerator != null && kind != FaultKind.DEVICE && kind != FaultKind.MISSING_DEVICE) {
            throw Failure.usage("--accelerator goes only with --kind device or missing-device.");
        }
        give(new Order.Fault(kind.reported, accelerator, persistent), targets, "Gave a fault to");
    }

    @Command(name = "fail", description = "Make a step fail on machines, until they are revived.")
    void fail(
            @Mixin Targets targets,
            @Option(
                            names = "--step",
                            paramLabel = "STEP",
                            required = true,
                            converter = Steps.class,
                            description = "reboot, install-system, install-driver or wipe. Required.")
                    Action step,
            @Option(names = "--quietly", description = "The step claims success, and changes nothing.") boolean quietly)
            throws InterruptedException {
        give(new Order.Fail(step, quietly), targets, "The step will fail on");
    }

    @Command(name = "slow", description = "Set how long machines take over a reboot, an installation or a wipe.")
    void slow(
            @Mixin Targets targets,
            @Option(
                            names = "--step-time",
                            paramLabel = "TIME",
                            required = true,
                            converter = Converters.Time.class,
                            description = "For each step, the one under way included; at first 1s. Required.")
                    Duration stepTime)
            throws InterruptedException {
        give(new Order.Slow(stepTime), targets, "Each step takes " + stepTime.toSeconds() + " s on");
    }

    @Command(name = "reboot", description = "Reboot machines as a power cut would. Their runs are lost.")
    void reboot(@Mixin Targets targets) throws InterruptedException {
        give(new Order.Reboot(), targets, "Rebooted");
    }

    private void give(Order order, Targets targets, String done) throws InterruptedException {
        List<String> names =
                targets.machines.stream().map(this::nameOf).distinct().toList();
        Simulator.order(Simulation.folder(session), order, names, PATIENCE);
        session.shell().print(done + " " + String.join(", ", names) + ".");
    }

    private String nameOf(String nameOrId) {
        Machine machine = session.api()
                .read(
                        MachineServiceGrpc.getGetMachineMethod(),
                        GetMachineRequest.newBuilder().setMachine(nameOrId).build());
        if (!machine.getSimulated()) {
            throw new Failure("Machine " + machine.getName() + " is real, and this is only for simulated ones.");
        }
        return machine.getName();
    }
}
