package io.tarn.cli.operations;

import io.tarn.api.v1.Operation;
import io.tarn.api.v1.OperationServiceGrpc;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Api;
import io.tarn.cli.output.Output;
import java.time.Duration;
import java.util.List;

/** Follows one operation to its end, through restarts of the installation. Stopping it does not stop the operation. */
final class OperationFollower {
    private static final long FIRST_POLL_MILLIS = 100;
    private static final long LONGEST_POLL_MILLIS = 1000;

    private final Api api;
    private final Shell shell;
    private final OperationName name;
    private final Output output;
    private final ProgressDisplay display;

    OperationFollower(Session session, OperationName name, Output output) {
        this.api = session.api();
        this.shell = session.shell();
        this.name = name;
        this.output = output;
        this.display = new ProgressDisplay(shell);
    }

    /** Prints the operation as it ended, and returns only if it succeeded. */
    void follow(Operation known) {
        shell.signals().beforeExit(this::leave);
        Operation operation;
        try {
            operation = await(known);
        } catch (RuntimeException e) {
            leave();
            throw e;
        }
        display.close();
        boolean succeeded = operation.getState() == Operation.State.SUCCEEDED;
        output.print(shell, operation, succeeded ? List.of("Operation " + name.id() + " succeeded.") : List.of());
        if (!succeeded) {
            throw failure(operation);
        }
    }

    private Operation await(Operation known) {
        Operation operation = known;
        for (long pause = FIRST_POLL_MILLIS; ; pause = Math.min(pause + pause / 4, LONGEST_POLL_MILLIS)) {
            if (!output.isJson()) {
                display.show(operation);
            }
            if (operation.getState() != Operation.State.RUNNING) {
                return operation;
            }
            shell.sleep(Duration.ofMillis(pause));
            operation = get();
        }
    }

    private Operation get() {
        try {
            return api.read(OperationServiceGrpc.getGetOperationMethod(), name.toGet());
        } catch (RuntimeException perhapsARestart) {
            // A patient read says that contact is lost, and needs the bar's line for that.
            display.erase();
            return api.readPatiently(OperationServiceGrpc.getGetOperationMethod(), name.toGet());
        }
    }

    private void leave() {
        if (display.close()) {
            shell.tell("Operation " + name.id() + " goes on.");
            tellHowToFollow(shell, name);
        }
    }

    static void tellHowToFollow(Shell shell, OperationName name) {
        shell.tell("Follow it with " + name.command("wait") + ",");
        shell.tell("or cancel it with " + name.command("cancel") + ".");
    }

    private Failure failure(Operation operation) {
        boolean cancelled = operation.getState() == Operation.State.CANCELLED;
        if (operation.getNodesList().stream().anyMatch(node -> !node.getOutput().isEmpty())) {
            shell.tell("See what its programs printed with " + name.command("show") + ".");
        }
        return new Failure("Operation " + name.id()
                + (cancelled
                        ? " was cancelled: " + operation.getCancelCause()
                        : " failed: " + operation.getFailureCause()));
    }
}
