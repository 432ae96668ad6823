package io.tarn.node.operations;

import io.tarn.api.v1.NodeProgress;
import io.tarn.api.v1.Operation;
import io.tarn.kit.rules.Rule;
import java.util.Locale;

/** What operations say of themselves. */
@Rule
final class Wording {
    private Wording() {}

    static String noun(Operation.Type type) {
        return switch (type) {
            case REPLACE -> "replacement";
            case DISABLE_ACCELERATOR -> "withdrawal of an accelerator";
            case ENABLE_ACCELERATOR -> "return of an accelerator";
            default -> type.name().toLowerCase(Locale.ROOT).replace('_', ' ');
        };
    }

    /** For the node's comment. */
    static String doing(Operation.Type type, NodeProgress.Step step) {
        return "Its " + noun(type) + " " + step(step) + ".";
    }

    static String ofNode(Operation.Type type, NodeProgress node) {
        String what = switch (node.getState()) {
            case RUNNING -> step(node.getStep()) + ".";
            case FAILED -> "failed. " + node.getFailureCause();
            case CANCELLED -> "was cancelled.";
            default -> node.getNewNode().isEmpty() ? "is done." : "is done: " + node.getNewNode() + " has its seat.";
        };
        return "Node " + node.getNode() + "'s " + noun(type) + " " + what;
    }

    static String ofOperation(Operation operation, int nodes) {
        String by = operation.getAutomatic()
                ? " by self-healing"
                : operation.getUser().isEmpty() ? "" : " by " + operation.getUser();
        String what = switch (operation.getState()) {
            case RUNNING -> "was begun" + by + ".";
            case FAILED -> "failed. " + operation.getFailureCause();
            case CANCELLED -> "was cancelled. " + operation.getCancelCause();
            default -> "succeeded.";
        };
        return "The %s of %d %s %s"
                .formatted(noun(operation.getType()), nodes, nodes == 1 ? "node" : "nodes", what)
                .strip();
    }

    private static String step(NodeProgress.Step step) {
        return switch (step) {
            case WAITING_FOR_SPARE -> "waits for a spare machine";
            case WAITING_FOR_JOBS -> "waits for jobs to end";
            case SWAPPING -> "is preparing the spare machine";
            case INSTALLING_SYSTEM -> "is installing the system";
            case INSTALLING_DRIVER -> "is installing the driver";
            case REBOOTING -> "waits for the machine to come back";
            case WIPING -> "is wiping what jobs have left";
            default -> "waits for its turn";
        };
    }
}
