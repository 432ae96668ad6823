package io.tarn.node.healing;

import io.tarn.kit.rules.Rule;

/** What self-healing does next about one node: requeue its jobs, reboot it, and failing that replace it. */
@Rule
public final class Ladder {
    private Ladder() {}

    /** How far it has come with the node's present fault. */
    public enum Rung {
        UNTRIED,
        /** Its jobs have been requeued, and it has had its reboot if one could help. */
        TRIED,
        /** Its replacement was refused, and that has been said. */
        BARRED,
        /** An operator has cancelled what was begun. */
        LEFT_ALONE
    }

    enum Action {
        NONE,
        /** Requeue its jobs, and reboot it if that can be done. */
        REBOOT,
        /** Requeue its jobs. It flaps, which a reboot has not cured or would not. */
        ISOLATE,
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
        if (node.busy() || node.tripped() || !node.lasting()) {
            return Action.NONE;
        }
        return switch (node.rung()) {
            case UNTRIED -> node.flapping() ? Action.ISOLATE : Action.REBOOT;
            case TRIED, BARRED -> Action.REPLACE;
            case LEFT_ALONE -> Action.NONE;
        };
    }
}
