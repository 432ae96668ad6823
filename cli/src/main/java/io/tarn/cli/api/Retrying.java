package io.tarn.cli.api;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.tarn.api.v1.Reason;
import io.tarn.cli.Shell;
import io.tarn.contracts.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The attempts at one call: again after a break, and again with a new token when the old one is turned down. */
final class Retrying {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);
    /** An attempt that lasted this long was connected, though its stream was silent. */
    private static final Duration SETTLED = Duration.ofSeconds(90);

    private final Caller caller;
    private final Shell shell;
    private final Duration patience;
    private final Runnable reconnect;

    private boolean announce;
    private @Nullable Instant brokenSince;
    private Duration pause = FIRST_PAUSE;
    private boolean renewed;

    Retrying(Caller caller, Shell shell, Duration patience, Runnable reconnect) {
        this.caller = caller;
        this.shell = shell;
        this.patience = patience;
        this.reconnect = reconnect;
    }

    /** Tells the user of each break. */
    Retrying announced() {
        announce = true;
        return this;
    }

    /** Forgets the failures so far. */
    void progressed() {
        brokenSince = null;
        pause = FIRST_PAUSE;
        renewed = false;
    }

    <R> R run(Supplier<R> attempt) {
        boolean renew = false;
        while (true) {
            Instant start = shell.clock().instant();
            try {
                if (renew) {
                    caller.renew();
                    renewed = true;
                    renew = false;
                }
                return attempt.get();
            } catch (StatusRuntimeException | Refusal failure) {
                if (announce && start.plus(SETTLED).isBefore(shell.clock().instant())) {
                    progressed();
                }
                if (code(failure) == Status.Code.UNAUTHENTICATED && !renewed && caller.canRenew()) {
                    renew = true;
                } else if (isBreak(failure)) {
                    waitOut(failure);
                } else {
                    throw failure;
                }
            }
        }
    }

    private void waitOut(RuntimeException failure) {
        Instant now = shell.clock().instant();
        if (brokenSince == null) {
            brokenSince = now;
            if (announce) {
                shell.tell("Lost contact with " + caller.address() + "; trying again.");
            }
        }
        if (brokenSince.plus(patience).isBefore(now)) {
            throw explained(failure);
        }
        shell.sleep(pause);
        pause = pause.multipliedBy(2).compareTo(LONGEST_PAUSE) < 0 ? pause.multipliedBy(2) : LONGEST_PAUSE;
        // The installation may come back with other keys, or after the token has expired.
        renewed = false;
        reconnect.run();
    }

    private static Status.Code code(RuntimeException failure) {
        return failure instanceof StatusRuntimeException call ? call.getStatus().getCode() : Status.Code.UNKNOWN;
    }

    private static boolean isBreak(RuntimeException failure) {
        Optional<Reason> reason = Refusal.in(failure).map(Refusal::reason);
        if (reason.isPresent()) {
            return reason.get() == Reason.UNAVAILABLE || reason.get() == Reason.RATE_LIMITED;
        }
        // Tarn gives a reason with every answer of its own. These are what a cut connection looks like.
        return switch (code(failure)) {
            case UNAVAILABLE, CANCELLED, INTERNAL, UNKNOWN, DEADLINE_EXCEEDED -> true;
            default -> false;
        };
    }

    private RuntimeException explained(RuntimeException failure) {
        if (Refusal.in(failure).isPresent() || code(failure) != Status.Code.UNAVAILABLE) {
            return failure;
        }
        Throwable cause = failure.getCause();
        return caller.address().unreachable(cause == null ? failure : cause);
    }
}
