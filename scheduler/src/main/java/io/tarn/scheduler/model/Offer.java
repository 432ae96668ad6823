package io.tarn.scheduler.model;

import io.tarn.api.v1.Node;
import java.util.List;
import java.util.Set;

/**
 * A node as the scheduler knows it, before anything is placed on it.
 *
 * @param devices by index, from 0
 * @param disabled the indexes of those that are out of service for now
 */
public record Offer(
        String nodeId,
        String name,
        Node.State state,
        long cpuMillis,
        long memoryBytes,
        List<Device> devices,
        Set<Integer> disabled,
        boolean singleUser,
        List<String> sharedPaths,
        boolean hasContainerEngine) {
    /** Whether the job may be here at all, whatever its size. */
    public boolean suits(Demand demand) {
        return isAskedBy(demand)
                && trusts(demand)
                && canContain(demand)
                && shares(demand.workdir())
                && hasModel(demand.models());
    }

    public boolean isAskedBy(Demand demand) {
        return demand.askedNodes().isEmpty() || demand.askedNodes().contains(name);
    }

    public boolean trusts(Demand demand) {
        return demand.trusted() || !singleUser;
    }

    public boolean canContain(Demand demand) {
        return hasContainerEngine || !demand.contained();
    }

    public boolean shares(String workdir) {
        return workdir.isEmpty()
                || sharedPaths.stream()
                        .anyMatch(shared -> (workdir + "/").startsWith(shared.endsWith("/") ? shared : shared + "/"));
    }

    /** Of a node with several models, every one must be among those asked for. */
    public boolean hasModel(Set<String> asked) {
        return asked.isEmpty()
                || (!devices.isEmpty()
                        && devices.stream()
                                .map(Device::model)
                                .distinct()
                                .allMatch(model -> asked.stream().anyMatch(one -> Models.matches(one, model))));
    }
}
