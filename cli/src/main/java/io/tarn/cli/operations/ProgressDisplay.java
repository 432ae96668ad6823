package io.tarn.cli.operations;

import io.tarn.api.v1.NodeProgress;
import io.tarn.api.v1.Operation;
import io.tarn.cli.Shell;
import io.tarn.cli.output.Cells;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;

/**
 * Shows an operation's progress on standard error. A terminal gets a live bar, under a line for each node that has
 * ended; anything else gets a line for each change. Ctrl-C closes it from another thread.
 */
final class ProgressDisplay {
    private static final String ERASE_LINE = "\r\033[K";

    private final Shell shell;
    private final OptionalInt width;
    /** What was last said of each node. */
    private final Map<String, String> told = new HashMap<>();

    private String bar = "";
    private boolean closed;

    ProgressDisplay(Shell shell) {
        this.shell = shell;
        this.width = shell.screen().messageWidth();
    }

    synchronized void show(Operation operation) {
        if (closed) {
            return;
        }
        for (NodeProgress node : operation.getNodesList()) {
            boolean ended = node.getState() != Operation.State.RUNNING;
            String news = Wording.progress(node);
            if ((ended || width.isEmpty()) && !news.equals(told.put(node.getNode(), news))) {
                erase();
                shell.tell(news);
            }
        }
        if (width.isPresent()) {
            Duration elapsed = Duration.between(
                    Cells.instant(operation.getCreateTime()), shell.clock().instant());
            draw(ProgressBar.line(operation, elapsed, width.getAsInt()));
        }
    }

    /** Takes the bar away, so that something else can be said, until the next {@link #show}. */
    synchronized void erase() {
        draw("");
    }

    /** Takes the bar away for good, and returns whether it was still open. */
    synchronized boolean close() {
        erase();
        boolean wasOpen = !closed;
        closed = true;
        return wasOpen;
    }

    private void draw(String line) {
        if (!line.equals(bar)) {
            shell.err().print(ERASE_LINE + line);
            shell.err().flush();
            bar = line;
        }
    }
}
