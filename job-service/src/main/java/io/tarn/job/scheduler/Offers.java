package io.tarn.job.scheduler;

import io.tarn.api.v1.Accelerator;
import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Size;
import io.tarn.events.v1.NodeChanged;
import io.tarn.kit.rules.Rule;
import io.tarn.scheduler.model.Device;
import io.tarn.scheduler.model.Offer;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Nodes as the scheduler knows them. */
@Rule
public final class Offers {
    private Offers() {}

    /** A node whose event lists no accelerators has as many as its size says, with no UUIDs. */
    public static Offer of(NodeChanged node) {
        Size size = node.getCapacity();
        List<Device> devices = IntStream.range(0, size.getAccelerators())
                .mapToObj(index -> device(node, index))
                .toList();
        return new Offer(
                node.getNodeId(),
                node.getName(),
                node.getState(),
                size.getCpuMillis(),
                size.getMemoryBytes(),
                devices,
                Set.copyOf(node.getDisabledAcceleratorsList()),
                node.getSingleUser(),
                List.copyOf(node.getSharedPathsList()),
                !node.getContainerEngine().isEmpty());
    }

    private static Device device(NodeChanged node, int index) {
        Accelerator listed =
                index < node.getAcceleratorsCount() ? node.getAccelerators(index) : Accelerator.getDefaultInstance();
        return new Device(
                index,
                listed.getUuid(),
                listed.getModel().isEmpty() ? node.getCapacity().getAcceleratorModel() : listed.getModel());
    }

    /** The most that a machine could bring to an unfilled seat. */
    static Offer ofUnfilledSeat(Flavor flavor) {
        return of(NodeChanged.newBuilder()
                .setState(Node.State.CREATING)
                .setCapacity(flavor.getSize())
                .addSharedPaths("/")
                .setContainerEngine("any")
                .build());
    }

    /** A broken node may have lost accelerators, which its repair or its replacement would bring back. */
    static Offer mended(NodeChanged node, Flavor nominal) {
        Size whole = nominal.getSize();
        boolean broken = Set.of(Node.State.ABNORMAL, Node.State.REBOOTING, Node.State.REPLACING)
                .contains(node.getState());
        if (!broken || node.getCapacity().getAccelerators() >= whole.getAccelerators()) {
            return of(node);
        }
        Size.Builder size = node.getCapacity().toBuilder().setAccelerators(whole.getAccelerators());
        if (size.getAcceleratorModel().isEmpty()) {
            size.setAcceleratorModel(whole.getAcceleratorModel());
        }
        return of(node.toBuilder().setCapacity(size).build());
    }
}
