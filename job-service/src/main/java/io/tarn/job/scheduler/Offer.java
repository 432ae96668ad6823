package io.tarn.job.scheduler;

import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Size;
import io.tarn.events.v1.NodeChanged;
import io.tarn.kit.rules.Rule;
import java.util.List;
import java.util.Set;

/**
 * A node as the scheduler knows it, before anything is placed on it.
 *
 * @param disabledAccelerators the indexes of those in its capacity that are out of service for now
 */
@Rule
public record Offer(
        String nodeId,
        String name,
        String flavor,
        Node.State state,
        Size capacity,
        Set<Integer> disabledAccelerators,
        boolean singleUser,
        List<String> sharedPaths) {
    public static Offer of(NodeChanged node) {
        return new Offer(
                node.getNodeId(),
                node.getName(),
                node.getFlavor(),
                node.getState(),
                node.getCapacity(),
                Set.copyOf(node.getDisabledAcceleratorsList()),
                node.getSingleUser(),
                List.copyOf(node.getSharedPathsList()));
    }

    /** The most that a machine could bring to an unfilled seat. */
    static Offer ofUnfilledSeat(Flavor flavor) {
        return new Offer(
                "", "", flavor.getName(), Node.State.CREATING, flavor.getSize(), Set.of(), false, List.of("/"));
    }

    /** A broken node may have lost accelerators, which its repair or its replacement would bring back. */
    Offer mended(Flavor nominal) {
        if (state != Node.State.ABNORMAL && state != Node.State.REBOOTING && state != Node.State.REPLACING) {
            return this;
        }
        Size whole = capacity.toBuilder()
                .setAccelerators(
                        Math.max(capacity.getAccelerators(), nominal.getSize().getAccelerators()))
                .build();
        return new Offer(nodeId, name, flavor, state, whole, disabledAccelerators, singleUser, sharedPaths);
    }

    /** Whether the job may be here at all, whatever its size. */
    boolean suits(Demand demand) {
        return isAskedBy(demand) && trusts(demand) && shares(demand.workdir());
    }

    boolean isAskedBy(Demand demand) {
        return demand.askedNodes().isEmpty() || demand.askedNodes().contains(name);
    }

    boolean trusts(Demand demand) {
        return demand.trusted() || !singleUser;
    }

    boolean shares(String workdir) {
        return workdir.isEmpty()
                || sharedPaths.stream()
                        .anyMatch(shared -> (workdir + "/").startsWith(shared.endsWith("/") ? shared : shared + "/"));
    }
}
