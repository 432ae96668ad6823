package io.tarn.node.healing;

import io.tarn.events.v1.HealingStepped;
import io.tarn.kit.api.Trace;
import io.tarn.kit.store.Transaction;
import io.tarn.node.nodes.NodeRow;

/** Tells of each step that self-healing takes. */
public final class HealingLog {
    private HealingLog() {}

    public static void replaced(Transaction transaction, NodeRow old, String newNode, Trace trace) {
        tell(transaction, old, HealingStepped.Step.HEALED, "has been replaced by " + newNode + ".", trace);
    }

    static void tell(Transaction transaction, NodeRow node, HealingStepped.Step step, String what, Trace trace) {
        raise(
                transaction,
                node.poolId,
                HealingStepped.newBuilder()
                        .setStep(step)
                        .setNode(node.name)
                        .setMessage("Node " + node.name + " " + what),
                trace);
    }

    static void raise(Transaction transaction, String poolId, HealingStepped.Builder step, Trace trace) {
        transaction.raise(poolId, step.setPoolId(poolId).build(), trace);
    }
}
