package io.tarn.agent.keeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tarn.agent.host.Disk;
import io.tarn.agent.session.Loop;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The agent's side of guard.pl: a program that is run again and again, and may hang. For use by one thread. */
public final class GuardedProgram {
    private static final Duration TIME_TO_DIE = Duration.ofSeconds(2);
    private static final int LONGEST_LINE = 500;

    private final Scripts scripts;
    private final List<String> command;
    private final Duration timeout;
    private final int keptBytes;
    private @Nullable Process guard;

    /**
     * How one run of it went.
     *
     * @param exitCode empty if the program did not end by itself
     * @param ending what became of it, to follow its name in a sentence
     * @param output the end of its output and errors
     */
    public record Result(OptionalInt exitCode, String ending, String output) {
        public boolean succeeded() {
            return exitCode.equals(OptionalInt.of(0));
        }

        /** The ending and the program's last line, as the rest of a sentence. */
        public String describe() {
            String line = output.lines()
                    .map(text -> text.replaceAll("\\p{Cc}", " ").strip())
                    .filter(text -> !text.isEmpty())
                    .reduce("", (earlier, later) -> later);
            int[] shown = line.codePoints().limit(LONGEST_LINE).toArray();
            return line.isEmpty() ? ending + "." : ending + ": " + new String(shown, 0, shown.length);
        }
    }

    /** @param keptBytes how much of the end of its output is wanted */
    public GuardedProgram(Scripts scripts, List<String> command, Duration timeout, int keptBytes) {
        this.scripts = scripts;
        this.command = List.copyOf(command);
        this.timeout = timeout;
        this.keptBytes = keptBytes;
    }

    public String name() {
        return command.get(0);
    }

    /** Returns soon after the time-out at the latest. An interrupt kills the program. */
    public Result run() throws InterruptedException {
        // A process that waits for a dead device can outlive KILL.
        if (guard != null && guard.isAlive()) {
            return timedOut("");
        }
        try {
            Process started = scripts.start("guard.pl");
            guard = started;
            return await(started);
        } catch (IOException e) {
            return new Result(OptionalInt.empty(), "cannot be started", Disk.describe(e));
        } catch (ExecutionException e) {
            return new Result(OptionalInt.empty(), "cannot be heard", String.valueOf(e.getCause()));
        } catch (TimeoutException e) {
            return timedOut("");
        }
    }

    private Result await(Process process)
            throws IOException, InterruptedException, ExecutionException, TimeoutException {
        FutureTask<String> output = new FutureTask<>(() -> readEnd(process.getInputStream()));
        Loop.daemons("program-output").newThread(output).start();
        boolean inTime;
        try (OutputStream input = process.getOutputStream()) {
            new Request()
                    .withAll("word", command)
                    .withAll("variable", environment())
                    .writeTo(input);
            inTime = process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS);
        }
        process.waitFor(TIME_TO_DIE.toMillis(), TimeUnit.MILLISECONDS);
        String said = output.get(TIME_TO_DIE.toMillis(), TimeUnit.MILLISECONDS);
        return inTime
                ? new Result(OptionalInt.of(process.exitValue()), "ended with exit code " + process.exitValue(), said)
                : timedOut(said);
    }

    private Result timedOut(String output) {
        return new Result(OptionalInt.empty(), "did not end within " + timeout.toSeconds() + " s", output);
    }

    private String readEnd(InputStream output) throws IOException {
        try (output) {
            byte[] before = new byte[0];
            byte[] last = output.readNBytes(keptBytes);
            while (last.length == keptBytes) {
                before = last;
                last = output.readNBytes(keptBytes);
            }
            byte[] both = Arrays.copyOf(before, before.length + last.length);
            System.arraycopy(last, 0, both, before.length, last.length);
            return new String(both, UTF_8);
        }
    }

    /** The agent's own, less Tarn's settings, which can hold tokens. */
    public static List<String> environment() {
        return System.getenv().entrySet().stream()
                .filter(variable -> !variable.getKey().startsWith("TARN_"))
                .map(variable -> variable.getKey() + "=" + variable.getValue())
                .toList();
    }
}
