package io.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.tarn.cli.signin.SignIn;
import io.tarn.cli.signin.SignIns;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs command lines in a home that is signed in to a fake installation, on a clock that only sleeping moves. */
public abstract class CommandTest {
    public record Result(int exitCode, ByteString bytes, String err) {
        public String out() {
            return bytes.toStringUtf8();
        }
    }

    @TempDir
    protected Path folder;

    protected final Map<String, String> environment = new HashMap<>();
    protected final List<Duration> sleeps = new CopyOnWriteArrayList<>();
    protected final List<Runnable> exitActions = new CopyOnWriteArrayList<>();
    protected final AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2026-01-01T12:00:00Z"));
    protected volatile ByteArrayOutputStream lastOut = new ByteArrayOutputStream();
    protected volatile Runnable onSleep = () -> {};
    /** The lines on standard input. */
    protected final Queue<String> typed = new ConcurrentLinkedQueue<>();

    protected volatile boolean onTerminal;
    /** Of the terminal that the output goes to, if it does. */
    protected volatile OptionalInt screenWidth = OptionalInt.empty();

    protected FakeInstallation server;
    protected SignIns signIns;

    @BeforeEach
    final void signIn() throws IOException {
        server = new FakeInstallation();
        environment.put("TARN_HOME", folder.resolve("home").toString());
        signIns = new SignIns(shell());
        signIns.signInLocally(SignIn.ofClient(
                server.address(), "default", URI.create(server.issuer() + "/token"), "tarn-admin", "s&cret"));
        server.pools("local");
    }

    @AfterEach
    final void stopServer() {
        server.close();
    }

    /** The line is split at spaces; the further words are not. */
    protected final Result tarn(String line, String... words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        lastOut = out;
        String[] arguments =
                Stream.concat(Stream.of(line.split(" ", -1)), Stream.of(words)).toArray(String[]::new);
        int exitCode = Tarn.run(shell(out, err), arguments);
        return new Result(exitCode, ByteString.copyFrom(out.toByteArray()), err.toString(UTF_8));
    }

    /** One whose output nobody reads. */
    protected final Shell shell() {
        return shell(OutputStream.nullOutputStream(), OutputStream.nullOutputStream());
    }

    private Shell shell(OutputStream out, OutputStream err) {
        Clock clock = new Clock() {
            @Override
            public Instant instant() {
                return now.get();
            }

            @Override
            public ZoneId getZone() {
                return ZoneOffset.UTC;
            }

            @Override
            public Clock withZone(ZoneId zone) {
                return this;
            }
        };
        Keyboard keyboard = new Keyboard() {
            @Override
            public boolean isTerminal() {
                return onTerminal;
            }

            @Override
            public Optional<String> readLine() {
                return Optional.ofNullable(typed.poll());
            }
        };
        Screen screen = new Screen() {
            @Override
            public boolean showsResults() {
                return screenWidth.isPresent();
            }

            @Override
            public OptionalInt messageWidth() {
                return screenWidth;
            }
        };
        Shell.Sleeper sleeper = time -> {
            sleeps.add(time);
            now.updateAndGet(instant -> instant.plus(time));
            onSleep.run();
        };
        return new Shell(
                environment,
                folder,
                keyboard,
                screen,
                new PrintStream(out, false, UTF_8),
                new PrintStream(err, false, UTF_8),
                clock,
                sleeper,
                exitActions::add);
    }
}
