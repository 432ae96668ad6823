package io.tarn.cli.operations;

import io.tarn.api.v1.NodeProgress;
import io.tarn.api.v1.Operation;
import java.util.List;

/** Operations and their steps, in words. */
final class Wording {
    private static final int MOST_NAMES = 10;

    private Wording() {}

    /** "reset gpu-1, gpu-2 in pool training". */
    static String task(Operation operation) {
        String verb = switch (operation.getType()) {
            case REPLACE -> "replace";
            case RESET -> "reset";
            case REBOOT -> "reboot";
            case DRAIN -> "drain";
            case RESUME -> "resume";
            case DRIVER_UPGRADE -> "install driver " + operation.getDriverVersion() + " on";
            case DISABLE_ACCELERATOR -> "disable accelerator " + operation.getAccelerator() + " of";
            case ENABLE_ACCELERATOR -> "enable accelerator " + operation.getAccelerator() + " of";
            case REMOVAL -> "remove";
            case TYPE_UNSPECIFIED, UNRECOGNIZED -> "work on";
        };
        List<String> nodes =
                operation.getNodesList().stream().map(NodeProgress::getNode).toList();
        return verb + " " + some(nodes) + " in pool " + operation.getPool();
    }

    /** "a, b and 12 more". */
    static String some(List<String> names) {
        return names.size() <= MOST_NAMES
                ? String.join(", ", names)
                : String.join(", ", names.subList(0, MOST_NAMES)) + " and " + (names.size() - MOST_NAMES) + " more";
    }

    /** "gpu-1: installing the system". */
    static String progress(NodeProgress node) {
        String news = switch (node.getState()) {
            case SUCCEEDED -> node.getNewNode().isEmpty() ? "done" : "replaced by " + node.getNewNode();
            case FAILED -> "failed while " + step(node) + ": " + node.getFailureCause();
            case CANCELLED -> "cancelled while " + step(node);
            case RUNNING, STATE_UNSPECIFIED, UNRECOGNIZED -> step(node);
        };
        return node.getNode() + ": " + news;
    }

    private static String step(NodeProgress node) {
        return switch (node.getStep()) {
            case WAITING_FOR_TURN -> "waiting for its turn";
            case WAITING_FOR_SPARE -> "waiting for a spare machine";
            case WAITING_FOR_JOBS -> "waiting for its jobs to end";
            case SWAPPING -> "giving its seat to " + (node.getNewNode().isEmpty() ? "a spare" : node.getNewNode());
            case INSTALLING_SYSTEM -> "installing the system";
            case INSTALLING_DRIVER -> "installing the driver";
            case REBOOTING -> "rebooting";
            case WIPING -> "wiping its jobs' data";
            case DONE -> "finishing";
            case STEP_UNSPECIFIED, UNRECOGNIZED -> "working";
        };
    }

    /** "3/10". */
    static String done(Operation operation) {
        long done = operation.getNodesList().stream()
                .filter(node -> node.getState() == Operation.State.SUCCEEDED)
                .count();
        return done + "/" + operation.getNodesCount();
    }

    /** Why it failed or was cancelled; empty otherwise. */
    static String cause(Operation operation) {
        return operation.getFailureCause().isEmpty() ? operation.getCancelCause() : operation.getFailureCause();
    }
}
