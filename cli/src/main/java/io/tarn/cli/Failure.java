package io.tarn.cli;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.tarn.agent.AgentException;
import io.tarn.contracts.Refusal;
import io.tarn.local.home.LocalFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.Optional;

/** Ends the command with one plain line on standard error. */
public final class Failure extends RuntimeException {
    static final int USAGE = 2;
    private static final long serialVersionUID = 1;

    private final String message;
    private final int exitCode;

    public Failure(String message) {
        this(message, 1);
    }

    public Failure(String message, int exitCode) {
        super(message, null, false, false);
        this.message = message;
        this.exitCode = exitCode;
    }

    /** The command line itself is wrong. */
    public static Failure usage(String message) {
        return new Failure(message, USAGE);
    }

    /** Puts anything that a command throws into words. */
    public static Failure of(Throwable thrown) {
        if (thrown instanceof Failure failure) {
            return failure;
        }
        if (thrown instanceof UncheckedIOException unchecked) {
            return of(Objects.requireNonNull(unchecked.getCause()));
        }
        Optional<Refusal> refusal = Refusal.in(thrown);
        if (refusal.isPresent()) {
            return new Failure(refusal.get().getMessage() + " (" + refusal.get().reason() + ")");
        }
        if (thrown instanceof StatusRuntimeException call) {
            Status status = call.getStatus();
            return new Failure(Objects.requireNonNullElse(status.getDescription(), "The call failed.") + " ("
                    + status.getCode() + ")");
        }
        return new Failure(describe(thrown));
    }

    private static String describe(Throwable thrown) {
        if (thrown instanceof NoSuchFileException missing) {
            return "There is no file or folder " + missing.getFile() + ".";
        }
        if (thrown instanceof AccessDeniedException denied) {
            return "Permission denied: " + denied.getFile() + ".";
        }
        if (thrown instanceof FileAlreadyExistsException existing) {
            return existing.getFile() + " is in the way.";
        }
        if (thrown instanceof InvalidPathException invalid) {
            return Refusal.quote(invalid.getInput()) + " cannot be a file's name here: " + invalid.getReason() + ".";
        }
        String message = thrown.getMessage();
        return (thrown instanceof IOException || thrown instanceof AgentException || thrown instanceof LocalFailure)
                        && message != null
                ? message
                : "Unexpected failure: " + thrown;
    }

    @Override
    public String getMessage() {
        return message;
    }

    public int exitCode() {
        return exitCode;
    }
}
