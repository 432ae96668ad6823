package io.tarn.job.runs;

import io.tarn.kit.rules.Rule;
import io.tarn.scheduler.model.Slot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The variables by which a run finds its place in its job and its array: Tarn's own, and PyTorch's. */
@Rule
final class RankVariables {
    /** Of a larger job, a list of the nodes could be too long for a variable. */
    private static final int MOST_LISTED_NODES = 1_000;

    private static final String LOOPBACK = "127.0.0.1";

    private RankVariables() {}

    static Map<String, String> of(JobRun run, int rank) {
        Map<String, String> variables = new HashMap<>();
        String nodeCount = Integer.toString(run.slots().size());
        String nodeRank = Integer.toString(rank);
        List<String> addresses = addresses(run);
        variables.put("TARN_RANK", nodeRank);
        variables.put("TARN_NODE_COUNT", nodeCount);
        if (run.slots().size() <= MOST_LISTED_NODES) {
            variables.put(
                    "TARN_NODES",
                    String.join(",", run.slots().stream().map(Slot::nodeName).toList()));
            variables.put("TARN_NODE_ADDRESSES", String.join(",", addresses));
        }
        if (run.isTask()) {
            variables.put("TARN_ARRAY_ID", run.arrayId());
            variables.put("TARN_ARRAY_INDEX", Integer.toString(run.arrayIndex()));
        }
        int processes = Math.max(1, run.slots().get(rank).devices().size());
        // torchrun takes each of its options' defaults from PET_ and the option's name.
        Map.of(
                        "MASTER_ADDR", addresses.get(0),
                        "MASTER_PORT", Integer.toString(run.port()),
                        "NNODES", nodeCount,
                        "NODE_RANK", nodeRank,
                        "NPROC_PER_NODE", Integer.toString(processes))
                .forEach((name, usual) -> {
                    String value = run.request().getEnvironmentOrDefault(name, usual);
                    variables.put(name, value);
                    variables.put("PET_" + name, value);
                });
        // Many programs take these two as a sign that they are one of several processes.
        if (run.slots().size() > 1) {
            variables.put("RANK", nodeRank);
            variables.put("WORLD_SIZE", nodeCount);
        }
        return variables;
    }

    /** Nodes that all have one address are one host. A node with no address may still be known by its name. */
    private static List<String> addresses(JobRun run) {
        String first = run.addresses().get(0);
        boolean oneHost = run.slots().size() == 1
                || (!first.isEmpty() && run.addresses().stream().allMatch(first::equals));
        return IntStream.range(0, Math.min(run.slots().size(), MOST_LISTED_NODES))
                .mapToObj(rank -> {
                    String address = oneHost ? LOOPBACK : run.addresses().get(rank);
                    return address.isEmpty() ? run.slots().get(rank).nodeName() : address;
                })
                .toList();
    }
}
