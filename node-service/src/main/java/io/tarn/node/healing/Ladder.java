package io.tarn.node.healing;

import io.tarn.kit.rules.Rule;

/** What self-healing does next about one node: requeue its jobs, reboot it, and failing that replace it. */
@Rule
public final class Ladder {
    private Ladder() {}

    /** How far it has come with the node's present fault. */
    public enum Rung {
        UNTRIED,
        /** Its jobs have been requeued. */
        ISOLATED,
        /** It has had its reboot, if one could help. */
        TRIED,
        /** Its replacement was refused, and that has been said. */
        BARRED,
        /** An operator has cancelled what was begun. */
        LEFT_ALONE
    }

    enum Action {
        NONE,
        ISOLATE,
        REBOOT,
        REPLACE,
        /** Forget the fault, and cancel a replacement that has become needless. */
        RELEASE
    }

    /** A lasting fault has been there for the healing delay. Busy is in any operation, its own included. */
    record Facts(Rung rung, boolean faulty, boolean lasting, boolean flapping, boolean busy, boolean tripped) {}

    static Action next(Facts node) {
        if (!node.faulty()) {
            return node.rung() == Rung.UNTRIED ? Action.NONE : Action.RELEASE;
        }
        if (node.tripped() || !node.lasting()) {
            return Action.NONE;
        }
        // A node that is in a long operation must not keep its jobs meanwhile.
        if (node.rung() == Rung.UNTRIED) {
            return Action.ISOLATE;
        }
        if (node.busy() || node.rung() == Rung.LEFT_ALONE) {
            return Action.NONE;
        }
        // A reboot would not end flapping.
        return node.rung() == Rung.ISOLATED && !node.flapping() ? Action.REBOOT : Action.REPLACE;
    }
}
