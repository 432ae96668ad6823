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

    /** The size of the terminal as it is now. */
    default Size size() {
        return new Size(Size.USUAL.rows(), messageWidth().orElse(Size.USUAL.columns()));
    }

    record Size(int rows, int columns) {
        static final Size USUAL = new Size(24, 80);
    }

    /** Java 17 cannot tell which of its streams are terminals, or how wide they are, so a shell is asked. */
    static Screen ofThisProcess() {
        return new Screen() {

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
                return OptionalInt.of(parse(size.get()).columns());
            }

            @Override
            public Size size() {
                return parse(run(shell("stty size </dev/tty")).orElse(""));
            }

            private static Size parse(String printed) {
                Matcher size = Pattern.compile("(\\d{1,5}) ([1-9]\\d{0,4})").matcher(printed.strip());
                if (!size.matches()) {
                    return Size.USUAL;
                }
                int rows = Integer.parseInt(size.group(1));
                return new Size(rows == 0 ? Size.USUAL.rows() : rows, Integer.parseInt(size.group(2)));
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
