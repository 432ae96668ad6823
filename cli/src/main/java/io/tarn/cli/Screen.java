package io.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The terminal, if any, that the command's output goes to. */
public interface Screen {
    /** Whether standard output is a terminal that takes escape sequences. */
    boolean showsResults();

    /** How many columns standard error has, if it is such a terminal. */
    OptionalInt messageWidth();

    /** Java 17 cannot tell which of its streams are terminals, or how wide they are, so a shell is asked. */
    static Screen ofThisProcess() {
        return new Screen() {
            private static final int USUAL_WIDTH = 80;

            private final boolean dumb = "dumb".equals(System.getenv("TERM"));

            @Override
            public boolean showsResults() {
                return !dumb
                        && run(shell("test -t 1").redirectOutput(Redirect.INHERIT))
                                .isPresent();
            }

            @Override
            public OptionalInt messageWidth() {
                Optional<String> size = run(shell("test -t 2 && { stty size <&2 2>/dev/null || true; }")
                        .redirectError(Redirect.INHERIT));
                if (dumb || size.isEmpty()) {
                    return OptionalInt.empty();
                }
                Matcher rowsAndColumns = Pattern.compile("\\d+ ([1-9]\\d{0,4})")
                        .matcher(size.get().strip());
                return OptionalInt.of(
                        rowsAndColumns.matches() ? Integer.parseInt(rowsAndColumns.group(1)) : USUAL_WIDTH);
            }

            private static ProcessBuilder shell(String script) {
                return new ProcessBuilder("/bin/sh", "-c", script);
            }

            /** What it printed, if it succeeded. */
            private static Optional<String> run(ProcessBuilder script) {
                try {
                    Process process = script.start();
                    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
                    return process.onExit().join().exitValue() == 0 ? Optional.of(printed) : Optional.empty();
                } catch (IOException noShell) {
                    return Optional.empty();
                }
            }
        };
    }
}
