package io.tarn.system.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A program that a test has started. Its output goes to files, so it never waits for a reader. */
public final class Command implements AutoCloseable {
    private final Process process;
    private final Path out;
    private final Path err;

    public Command(List<String> words, Map<String, String> environment, Path folder) {
        try {
            out = Files.createTempFile(folder, "out", null);
            err = Files.createTempFile(folder, "err", null);
            ProcessBuilder builder = new ProcessBuilder(words)
                    .directory(folder.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile());
            builder.environment().keySet().removeIf(name -> name.startsWith("TARN_"));
            builder.environment().putAll(environment);
            process = builder.start();
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public long pid() {
        return process.pid();
    }

    public int exitCode() {
        try {
            return process.onExit().get(10, TimeUnit.MINUTES).exitValue();
        } catch (InterruptedException | ExecutionException | TimeoutException e) {
            process.destroyForcibly();
            throw new AssertionError("It did not end: " + err(), e);
        }
    }

    /** Waits for the end, which must be a success, and gives the output. */
    public String succeeds() {
        assertThat(exitCode()).as(() -> out() + err()).isZero();
        return out().strip();
    }

    /** Waits for the end, which must be a failure, and gives what it said of it. */
    public String fails() {
        assertThat(exitCode()).as(() -> out() + err()).isNotZero();
        return err().strip();
    }

    public String out() {
        return read(out);
    }

    public String err() {
        return read(err);
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        process.destroy();
        exitCode();
    }
}
