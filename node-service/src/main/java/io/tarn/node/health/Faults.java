package io.tarn.node.health;

import static java.util.stream.Collectors.joining;

import io.tarn.agent.v1.Health;
import io.tarn.api.v1.Accelerator;
import io.tarn.api.v1.Fault;
import io.tarn.kit.rules.Rule;
import io.tarn.node.AgentText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What is wrong with a machine, and with a node. */
@Rule
public final class Faults {
    private static final int MOST_KEPT = 64;
    private static final int MOST_TOLD = 3;
    private static final int MOST_ACCELERATORS = 1_024;

    private Faults() {}

    public static Health storable(Health reported) {
        Health.Builder kept = Health.newBuilder().setCordon(AgentText.storable(reported.getCordon()));
        reported.getTakenAcceleratorsList().stream().limit(MOST_ACCELERATORS).forEach(kept::addTakenAccelerators);
        reported.getFaultsList().stream()
                .limit(MOST_KEPT)
                .forEach(fault -> kept.addFaults(fault.toBuilder()
                        .setMessage(AgentText.storable(fault.getMessage()))
                        .setAccelerator(AgentText.storable(fault.getAccelerator()))));
        return kept.build();
    }

    public static List<Fault> ofMachine(boolean stale, boolean lost, List<Accelerator> missing, Health reported) {
        List<Fault> faults = new ArrayList<>();
        if (lost) {
            faults.add(
                    fault(Fault.Kind.AGENT_LOST, "Its agent has been silent for so long that its jobs count as lost.")
                            .build());
        } else if (stale) {
            faults.add(
                    fault(Fault.Kind.AGENT_STALE, "Its agent has gone silent.").build());
        }
        for (Accelerator gone : missing) {
            faults.add(fault(
                            Fault.Kind.DEVICE_MISSING,
                            "It has fewer accelerators than before: " + Devices.key(gone) + " is missing.")
                    .setAccelerator(Devices.key(gone))
                    .build());
        }
        reported.getFaultsList().stream()
                .filter(fault -> fault.getKind() != Fault.Kind.DEVICE_MISSING
                        || missing.stream().noneMatch(gone -> Devices.key(gone).equals(fault.getAccelerator())))
                .forEach(faults::add);
        return faults;
    }

    /** A node is not blamed for an accelerator that is out of service. */
    public static List<Fault> ofNode(List<Fault> ofMachine, List<String> disabledAccelerators, boolean flapping) {
        Stream<Fault> present =
                ofMachine.stream().filter(fault -> !disabledAccelerators.contains(fault.getAccelerator()));
        Fault held = fault(
                        Fault.Kind.FLAPPING,
                        "It keeps failing, so it stays out of service until it is resumed or replaced.")
                .build();
        return (flapping ? Stream.concat(present, Stream.of(held)) : present).toList();
    }

    public static String describe(List<Fault> faults) {
        String told = faults.stream().limit(MOST_TOLD).map(Fault::getMessage).collect(joining(" "));
        return faults.size() > MOST_TOLD ? told + " It has " + (faults.size() - MOST_TOLD) + " more faults." : told;
    }

    private static Fault.Builder fault(Fault.Kind kind, String message) {
        return Fault.newBuilder().setKind(kind).setMessage(message);
    }
}
