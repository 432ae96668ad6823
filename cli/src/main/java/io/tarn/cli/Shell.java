package io.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tarn.cli.output.Text;
import io.tarn.local.home.Layout;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** All that a command takes from the process that it runs in. */
public record Shell(
        Map<String, String> environment,
        Path folder,
        Keyboard keyboard,
        Screen screen,
        PrintStream out,
        PrintStream err,
        Clock clock,
        Sleeper sleeper,
        Signals signals) {

    public interface Sleeper {
        void sleep(Duration time) throws InterruptedException;
    }

    public interface Signals {
        /** Runs the action, on another thread, when the process is told to end (as by Ctrl-C) or exits. */
        void beforeExit(Runnable action);
    }

    public static Shell ofThisProcess() {
        return new Shell(
                System.getenv(),
                Path.of("").toAbsolutePath(),
                Keyboard.ofThisProcess(),
                Screen.ofThisProcess(),
                new PrintStream(new FileOutputStream(FileDescriptor.out), false, UTF_8),
                new PrintStream(new FileOutputStream(FileDescriptor.err), false, UTF_8),
                Clock.systemUTC(),
                time -> Thread.sleep(time.toMillis()),
                action -> Runtime.getRuntime().addShutdownHook(new Thread(action)));
    }

    /** An empty variable counts as unset. */
    public Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    /** The folder that holds the local installation and the command's sign-in. */
    public Layout home() {
        Path userHome = Path.of(variable("HOME").orElseGet(() -> System.getProperty("user.home")));
        return new Layout(variable("TARN_HOME").map(folder::resolve).orElse(userHome.resolve(".tarn")));
    }

    /** Prints a line of the command's result. */
    public void print(String line) {
        out.println(Text.harmless(line));
    }

    /** Prints a line for the person at the terminal, apart from the result. */
    public void tell(String line) {
        err.println(Text.harmless(line));
    }

    /** Stops a command that streams once nothing reads it, as in {@code tarn job logs -f | head}. */
    public void requireReader() {
        if (out.checkError()) {
            throw new Failure("Standard output was closed.", 141);
        }
    }

    public void sleep(Duration time) {
        try {
            sleeper.sleep(time);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure("Interrupted.", 130);
        }
    }
}
