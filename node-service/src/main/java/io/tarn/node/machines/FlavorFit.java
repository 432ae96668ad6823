package io.tarn.node.machines;

import static java.util.stream.Collectors.toSet;

import io.tarn.agent.v1.Host;
import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.Size;
import io.tarn.contracts.Quantities;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.rules.Rule;
import java.util.List;

/** Which flavor a machine gets. */
@Rule
final class FlavorFit {
    private static final long GIB = 1L << 30;

    private FlavorFit() {}

    /**
     * The flavor asked for, whatever its size, since capacity is measured; or else the first that the machine fits; or
     * else a new one with the machine's nominal size.
     */
    static Decision<Flavor> choose(Host host, String asked, List<Flavor> known) {
        if (asked.isEmpty()) {
            return Decision.accept(known.stream()
                    .filter(flavor -> fits(host, flavor))
                    .findFirst()
                    .orElseGet(() -> flavorFor(
                            host,
                            MachineNames.unused(
                                    describe(host),
                                    known.stream().map(Flavor::getName).collect(toSet())))));
        }
        Flavor flavor = known.stream()
                .filter(each -> each.getName().equals(asked))
                .findFirst()
                .orElseGet(() -> flavorFor(host, asked));
        if (flavor.getSimulated() != host.getSimulated()) {
            return mismatch(
                    flavor, flavor.getSimulated() ? "simulated" : "real", host.getSimulated() ? "simulated" : "real");
        }
        if (!flavor.getSize().getArchitecture().equals(host.getSize().getArchitecture())) {
            return mismatch(
                    flavor, flavor.getSize().getArchitecture(), host.getSize().getArchitecture());
        }
        return Decision.accept(flavor);
    }

    /** The size that a machine is sold as. Firmware and the kernel keep a few percent of its memory: 503 GiB is 512. */
    static Size nominal(Size measured) {
        long gibs = (measured.getMemoryBytes() + GIB - 1) / GIB;
        long step = Math.max(1, Long.highestOneBit(gibs) / 4);
        long rounded = (gibs + step - 1) / step * step;
        return measured.toBuilder()
                .setMemoryBytes((rounded <= gibs * 1.05 ? rounded : gibs) * GIB)
                .build();
    }

    private static boolean fits(Host host, Flavor flavor) {
        Size nominal = nominal(host.getSize());
        long memory = flavor.getSize().getMemoryBytes();
        return host.getSimulated() == flavor.getSimulated()
                && nominal.toBuilder().setMemoryBytes(memory).build().equals(flavor.getSize())
                && Math.abs(nominal.getMemoryBytes() - memory) <= memory / 20;
    }

    private static String describe(Host host) {
        Size size = nominal(host.getSize());
        return (host.getSimulated() ? "sim-" : "")
                + (size.getAccelerators() > 0 ? "gpu" + size.getAccelerators() : "cpu")
                + "-" + Quantities.formatMillis(size.getCpuMillis()) + "c-" + size.getMemoryBytes() / GIB + "g";
    }

    private static Flavor flavorFor(Host host, String name) {
        return Flavor.newBuilder()
                .setName(name)
                .setSize(nominal(host.getSize()))
                .setSimulated(host.getSimulated())
                .build();
    }

    private static Decision<Flavor> mismatch(Flavor flavor, String flavorIs, String machineIs) {
        return Decision.refuse(new Refusal(
                        Reason.FLAVOR_MISMATCH,
                        "Flavor %s is for %s machines, and this one is %s. Choose another flavor."
                                .formatted(Refusal.quote(flavor.getName()), flavorIs, machineIs))
                .with("flavor", flavor.getName()));
    }
}
