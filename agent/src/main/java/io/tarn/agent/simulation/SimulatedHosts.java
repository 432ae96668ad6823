package io.tarn.agent.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tarn.agent.v1.Host;
import io.tarn.api.v1.Accelerator;
import java.util.Set;
import java.util.UUID;

/** Makes up a simulated machine's hardware. */
final class SimulatedHosts {
    private static final String FIRST_DRIVER = "1.0";

    private SimulatedHosts() {}

    /** Adds what a host lacks, as one enrolled by an earlier release does. The result is the same every time. */
    static Host completed(Host host) {
        if (!host.getBootId().isEmpty()) {
            return host;
        }
        Host.Builder whole = host.toBuilder().setBootId(uuid(host, "boot"));
        if (host.getAddressesCount() == 0) {
            // The releases that gave no address numbered a simulator's machines through all of its flavors.
            whole.addAddresses(AddressRange.DEFAULT.address(number(host) - 1));
        }
        for (int index = 0; index < host.getSize().getAccelerators(); index++) {
            whole.setDriverVersion(FIRST_DRIVER)
                    .addAccelerators(Accelerator.newBuilder()
                            .setIndex(index)
                            .setUuid("GPU-" + uuid(host, "accelerator " + index))
                            .setModel(host.getSize().getAcceleratorModel()));
        }
        return whole.build();
    }

    /** That in which its name ends. */
    static int number(Host host) {
        return Integer.parseInt(host.getName().substring(host.getName().lastIndexOf('-') + 1));
    }

    /** With the enrolled accelerators but those that are missing. The rest close ranks, as they do under a driver. */
    static Host withAccelerators(Host host, Host enrolled, Set<Integer> missing) {
        Host.Builder found = host.toBuilder().clearAccelerators();
        for (Accelerator accelerator : enrolled.getAcceleratorsList()) {
            if (!missing.contains(accelerator.getIndex())) {
                found.addAccelerators(accelerator.toBuilder().setIndex(found.getAcceleratorsCount()));
            }
        }
        found.getSizeBuilder().setAccelerators(found.getAcceleratorsCount());
        return found.build();
    }

    private static String uuid(Host host, String part) {
        return UUID.nameUUIDFromBytes((host.getFingerprint() + " " + part).getBytes(UTF_8))
                .toString();
    }
}
