package io.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.Optional;

/** Standard input, from which questions are answered. */
public interface Keyboard {
    boolean isTerminal();

    /** Absent at the end of the input. */
    Optional<String> readLine();

    /** For a command that passes its input on. */
    default InputStream bytes() {
        return System.in;
    }

    static Keyboard ofThisProcess() {
        return new Keyboard() {
            /** {@code System.console()} is null when only the output is piped, as into jq, so a shell is asked. */
            @Override
            public boolean isTerminal() {
                try {
                    return new ProcessBuilder("/bin/sh", "-c", "test -t 0")
                                    .redirectInput(Redirect.INHERIT)
                                    .start()
                                    .onExit()
                                    .join()
                                    .exitValue()
                            == 0;
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }

            @Override
            public Optional<String> readLine() {
                try {
                    return Optional.ofNullable(new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine());
                } catch (IOException unreadable) {
                    // As under nohup.
                    return Optional.empty();
                }
            }
        };
    }
}
