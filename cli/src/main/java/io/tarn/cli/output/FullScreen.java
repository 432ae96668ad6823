package io.tarn.cli.output;

import io.tarn.cli.Screen;
import io.tarn.cli.Shell;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Draws over the whole terminal, and gives it back as it was. Ctrl-C closes it from another thread. */
public final class FullScreen implements AutoCloseable {
    /** To the alternate screen with the cursor hidden, and back. */
    private static final String ENTER = "\033[?1049h\033[?25l";

    private static final String LEAVE = "\033[?25h\033[?1049l";
    private static final String HOME = "\033[H";
    private static final String ERASE_TO_LINE_END = "\033[K";
    private static final String ERASE_BELOW = "\033[J";

    private final Shell shell;
    private boolean entered;
    private boolean closed;

    private FullScreen(Shell shell) {
        this.shell = shell;
    }

    public static FullScreen open(Shell shell) {
        FullScreen screen = new FullScreen(shell);
        shell.signals().beforeExit(screen::close);
        return screen;
    }

    /** Cuts the lines to the terminal's size. Returns whether it is still open. */
    public boolean show(String status, List<String> lines) {
        Screen.Size size = shell.screen().size();
        List<String> shown = new ArrayList<>(List.of(status, ""));
        shown.addAll(lines);
        if (shown.size() > size.rows()) {
            int hidden = shown.size() - size.rows() + 1;
            shown.subList(size.rows() - 1, shown.size()).clear();
            shown.add("(" + hidden + " more)");
        }
        StringJoiner frame = new StringJoiner(ERASE_TO_LINE_END + "\n", HOME, ERASE_BELOW);
        // The last column stays empty, since erasing from it would take its character too.
        shown.forEach(line -> frame.add(Text.cut(Text.harmless(line), size.columns() - 1)));
        return draw(frame.toString());
    }

    private synchronized boolean draw(String frame) {
        if (!closed) {
            shell.out().print(entered ? frame : ENTER + frame);
            entered = true;
            shell.requireReader();
        }
        return !closed;
    }

    @Override
    public synchronized void close() {
        if (entered && !closed) {
            shell.out().print(LEAVE);
            shell.out().flush();
        }
        closed = true;
    }
}
