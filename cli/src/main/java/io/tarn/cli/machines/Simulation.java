package io.tarn.cli.machines;

import static java.util.Objects.requireNonNullElse;

import io.tarn.agent.simulation.AddressRange;
import io.tarn.agent.simulation.SimulatedMachines;
import io.tarn.agent.simulation.Simulator;
import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.FlavorServiceGrpc;
import io.tarn.api.v1.GetFlavorRequest;
import io.tarn.api.v1.ListMachinesRequest;
import io.tarn.api.v1.ListMachinesResponse;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.MachineServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.Size;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Address;
import io.tarn.cli.api.Api;
import io.tarn.cli.api.Refusals;
import io.tarn.cli.flavors.Prices;
import io.tarn.cli.options.Converters;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Output;
import io.tarn.contracts.Refusal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options and the work of {@code tarn machine simulate}. */
final class Simulation {
    private static final Duration TIME_TO_CONNECT = Duration.ofMinutes(2);
    private static final Duration POLL = Duration.ofMillis(200);

    @Option(
            names = "--flavor",
            paramLabel = "FLAVOR",
            description = "Their flavor, which is created if need be. Required.")
    private String flavor = "";

    @Option(
            names = "--count",
            paramLabel = "N",
            converter = Converters.Positive.class,
            description = "How many (default 1).")
    private int count = 1;

    @Option(
            names = "--cpus",
            paramLabel = "N",
            converter = Converters.Millis.class,
            description = "Cores of each; by default the flavor's, or 4.")
    private @Nullable Integer cpuMillis;

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            converter = Converters.Memory.class,
            description = "Memory of each; by default the flavor's, or 16Gi.")
    private @Nullable Long memoryBytes;

    @Option(
            names = "--gpus",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "Accelerators of each; by default the flavor's, or 0.")
    private @Nullable Integer gpus;

    @Option(
            names = "--gpu-model",
            paramLabel = "MODEL",
            description = "The accelerators' model; by default the flavor's, or 'simulated'.")
    private @Nullable String gpuModel;

    @Option(
            names = "--cidr",
            paramLabel = "CIDR",
            converter = Ranges.class,
            description = "Where their addresses come from (default 198.18.0.0/15).")
    private AddressRange addresses = AddressRange.DEFAULT;

    @Mixin
    private Prices prices = new Prices();

    static final class Ranges implements ITypeConverter<AddressRange> {
        @Override
        public AddressRange convert(String text) {
            return AddressRange.parse(text.strip())
                    .orElseThrow(() -> new TypeConversionException(
                            "it must be a range such as 10.1.0.0/16, not " + Refusal.quote(text) + "."));
        }
    }

    /** Where this home keeps the simulated machines of the installation in use. */
    static Path folder(Session session) {
        Address address = session.api().address();
        return session.signIns().isLocal(address)
                ? session.home().simulator()
                : session.home().simulator(address.fileName());
    }

    void run(Session session, Output output) throws InterruptedException {
        Api api = session.api();
        Shell shell = session.shell();
        SimulatedMachines machines = prepareFlavor(api);
        boolean supervised = session.signIns().isLocal(api.address());
        Path folder = folder(session);
        List<String> ids = SimulatedEnrolments.add(api, folder, machines, true);
        if (supervised || Simulator.isRunning(folder)) {
            ListMachinesResponse added = awaitConnected(api, shell, Set.copyOf(ids));
            output.print(shell, added, MachineViews.table().lines(added.getMachinesList()));
            return;
        }
        shell.tell(
                "Added " + Cells.count(ids.size(), "simulated machine") + ". " + api.address()
                        + " is not this home's local installation, so the simulator runs here, in the foreground, until Ctrl-C.");
        try (Simulator simulator = new Simulator(api.address().uri(), api.trust(), folder, shell::tell)) {
            simulator.run();
        }
    }

    /** Creates or reprices the flavor, and returns the machines to add to it. */
    private SimulatedMachines prepareFlavor(Api api) {
        Optional<Flavor> existing = Refusals.unless(
                Reason.NOT_FOUND,
                () -> api.read(
                        FlavorServiceGrpc.getGetFlavorMethod(),
                        GetFlavorRequest.newBuilder().setFlavor(flavor).build()));
        if (existing.isPresent() && !existing.get().getSimulated()) {
            throw new Refusal(
                    Reason.FLAVOR_MISMATCH,
                    "Flavor " + flavor + " is of real machines. Choose another name for simulated ones.");
        }
        Size usual = existing.map(Flavor::getSize).orElseGet(() -> SimulatedMachines.size(4000, 16L << 30, 0));
        SimulatedMachines machines = new SimulatedMachines(flavor, count, sizeFrom(usual), addresses);
        if (existing.isEmpty()) {
            api.change(FlavorServiceGrpc.getCreateFlavorMethod(), prices.toCreate(flavor, machines.size(), true));
        } else if (prices.areGiven()) {
            api.change(FlavorServiceGrpc.getUpdateFlavorMethod(), prices.toUpdate(flavor));
        }
        return machines;
    }

    private Size sizeFrom(Size usual) {
        Size.Builder size = SimulatedMachines.size(
                        requireNonNullElse(cpuMillis, usual.getCpuMillis()),
                        requireNonNullElse(memoryBytes, usual.getMemoryBytes()),
                        requireNonNullElse(gpus, usual.getAccelerators()))
                .toBuilder()
                .setArchitecture(usual.getArchitecture());
        String model = requireNonNullElse(gpuModel, usual.getAcceleratorModel());
        if (size.getAccelerators() > 0 && !model.isEmpty()) {
            size.setAcceleratorModel(model);
        }
        return size.build();
    }

    private ListMachinesResponse awaitConnected(Api api, Shell shell, Set<String> ids) {
        Instant deadline = shell.clock().instant().plus(TIME_TO_CONNECT);
        ListMachinesRequest request =
                ListMachinesRequest.newBuilder().setFlavor(flavor).build();
        while (true) {
            List<Machine> connected =
                    api.list(MachineServiceGrpc.getListMachinesMethod(), request).getMachinesList().stream()
                            .filter(machine -> machine.getConnected() && ids.contains(machine.getId()))
                            .toList();
            if (connected.size() == ids.size()) {
                return ListMachinesResponse.newBuilder()
                        .addAllMachines(connected)
                        .build();
            }
            if (shell.clock().instant().isAfter(deadline)) {
                throw new Failure("The machines are in the inventory, but only " + connected.size() + " of "
                        + ids.size() + " have connected. See whether the simulator is running with 'tarn status'.");
            }
            shell.sleep(POLL);
        }
    }
}
