package io.tarn.event.usage;

import io.tarn.kit.rules.Rule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes the finest blocks from one project's samples of one minute. Pools, users, jobs and the project are summed slot by
 * slot here, before any time is summarised, so that their maximum is the peak of the sum.
 *
 * <p>It takes at most one sample for each node and slot, and a node's samples together, so that it need not hold them.
 */
@Rule
final class Minute {
    private final long start;
    private final Predicate<Subject> wanted;
    private final BiConsumer<Subject, Block> done;
    private final Map<Subject, @Nullable Values[]> sums = new HashMap<>();
    private Subject node = Subject.whole("");
    private Block ofNode;

    Minute(long start, Predicate<Subject> wanted, BiConsumer<Subject, Block> done) {
        this.start = start;
        this.wanted = wanted;
        this.done = done;
        this.ofNode = Block.of(Tier.DETAIL, start);
    }

    void add(String poolId, String nodeName, long slot, Sample sample) {
        Subject next = Subject.node(poolId, nodeName);
        if (!next.equals(node)) {
            finishNode();
            node = next;
        }
        if (wanted.test(node)) {
            ofNode.add(slot, Device.NONE, sample.node());
            sample.devices().forEach((device, values) -> ofNode.add(slot, device, values));
        }
        for (String scope : List.of(poolId, "")) {
            sum(Subject.whole(scope), slot, sample.node());
            for (Sample.Run run : sample.runs()) {
                if (!run.user().isEmpty()) {
                    sum(Subject.user(scope, run.user()), slot, run.values());
                }
            }
        }
        sample.runs().forEach(run -> sum(Subject.job(poolId, run.job()), slot, run.values()));
    }

    void finish() {
        finishNode();
        sums.forEach((subject, slots) -> {
            Block block = Block.of(Tier.DETAIL, start);
            for (int position = 0; position < slots.length; position++) {
                Values sum = slots[position];
                if (sum != null) {
                    block.add(block.timeOf(position), Device.NONE, sum);
                }
            }
            done.accept(subject, block);
        });
    }

    private void finishNode() {
        if (!ofNode.columns().isEmpty()) {
            done.accept(node, ofNode);
            ofNode = Block.of(Tier.DETAIL, start);
        }
    }

    private void sum(Subject subject, long slot, Values values) {
        if (wanted.test(subject)) {
            @Nullable Values[] slots = sums.computeIfAbsent(subject, absent -> new Values[Tier.DETAIL.cells()]);
            int position = (int) (slot - start) / Tier.DETAIL.step;
            Values sum = slots[position];
            if (sum == null) {
                sum = new Values();
                slots[position] = sum;
            }
            sum.add(values);
        }
    }
}
