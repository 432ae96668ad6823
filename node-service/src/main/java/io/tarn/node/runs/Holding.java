package io.tarn.node.runs;

import io.tarn.api.v1.Accelerator;
import io.tarn.kit.rules.Rule;
import java.util.List;

/** What one run holds of its node. */
@Rule
public record Holding(
        String jobId,
        int cpuMillis,
        long memoryBytes,
        int acceleratorMillis,
        boolean exclusive,
        List<Integer> cpuSlots,
        List<Integer> acceleratorIndexes) {
    /** How much it holds of some accelerators. */
    public int millisOf(List<Integer> indexes) {
        long held = acceleratorIndexes.stream().filter(indexes::contains).count();
        return held == 0 ? 0 : (int) (held * acceleratorMillis / acceleratorIndexes.size());
    }

    /** A run whose accelerators were not recorded may use any. */
    public boolean mayUse(Accelerator accelerator) {
        return !accelerator.getMissing()
                && (acceleratorIndexes.isEmpty()
                        ? acceleratorMillis > 0
                        : acceleratorIndexes.contains(accelerator.getIndex()));
    }
}
