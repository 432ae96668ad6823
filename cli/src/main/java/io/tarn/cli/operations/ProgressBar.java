package io.tarn.cli.operations;

import io.tarn.api.v1.NodeProgress;
import io.tarn.api.v1.Operation;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Text;
import java.time.Duration;
import java.util.List;

/** An operation's progress as one line: {@code [#####---------------] 2/10 1m5s  gpu-3: installing the system}. */
final class ProgressBar {
    private static final int CELLS = 20;

    private ProgressBar() {}

    /** Leaves room for an echoed "^C", since a line that wraps cannot be drawn over. */
    static String line(Operation operation, Duration elapsed, int width) {
        double share = operation.getNodesList().stream()
                .mapToDouble(ProgressBar::share)
                .average()
                .orElse(0);
        int filled = (int) (share * CELLS);
        List<NodeProgress> busy = operation.getNodesList().stream()
                .filter(node -> node.getState() == Operation.State.RUNNING)
                .filter(node -> node.getStep() != NodeProgress.Step.WAITING_FOR_TURN)
                .toList();
        String line = "[" + "#".repeat(filled) + "-".repeat(CELLS - filled) + "] " + Wording.done(operation) + " "
                + Cells.duration(Math.max(0, elapsed.toSeconds()))
                + (operation.getCancelCause().isEmpty() ? "" : "  cancelling")
                + (busy.isEmpty() ? "" : "  " + Wording.progress(busy.get(0)))
                + (busy.size() > 1 ? " (+" + (busy.size() - 1) + " more)" : "");
        return Text.cut(Text.harmless(line), width - 3);
    }

    /** Steps come in this order, though no operation has them all. The shares say nothing of the time left. */
    private static double share(NodeProgress node) {
        return switch (node.getStep()) {
            case WAITING_FOR_TURN, WAITING_FOR_SPARE, STEP_UNSPECIFIED, UNRECOGNIZED -> 0;
            case WAITING_FOR_JOBS -> 0.2;
            case INSTALLING_SYSTEM -> 0.4;
            case SWAPPING, INSTALLING_DRIVER, REBOOTING -> 0.6;
            case WIPING -> 0.8;
            case DONE -> 1;
        };
    }
}
