package io.tarn.node.operations;

import static io.tarn.api.v1.NodeProgress.Step.DONE;
import static io.tarn.api.v1.NodeProgress.Step.INSTALLING_DRIVER;
import static io.tarn.api.v1.NodeProgress.Step.INSTALLING_SYSTEM;
import static io.tarn.api.v1.NodeProgress.Step.REBOOTING;
import static io.tarn.api.v1.NodeProgress.Step.SWAPPING;
import static io.tarn.api.v1.NodeProgress.Step.WAITING_FOR_JOBS;
import static io.tarn.api.v1.NodeProgress.Step.WAITING_FOR_SPARE;
import static io.tarn.api.v1.NodeProgress.Step.WAITING_FOR_TURN;
import static io.tarn.api.v1.NodeProgress.Step.WIPING;

import io.tarn.agent.v1.Provision;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeProgress;
import io.tarn.api.v1.Operation;
import io.tarn.kit.rules.Rule;
import io.tarn.node.provisioning.Verdict;
import java.util.Optional;

/** The state machine of one node in an operation. */
@Rule
final class Steps {
    private Steps() {}

    /** The spare machine that a replacement holds, or could. */
    enum Spare {
        NONE,
        FREE,
        HELD,
        PREPARED
    }

    /**
     * All that the next move depends on.
     *
     * @param withdrawn the node has been taken out of the operation, or is gone
     * @param halted the operation begins nothing more
     * @param turn fewer of its nodes are out than may be
     * @param overdue its deadline has passed
     * @param jobs those that the node still runs, and that are in the way
     * @param faults described; empty if it has none
     * @param verdict on the work that this step began on the machine
     * @param queued that work still waits for its program to be started
     */
    record Situation(
            Operation.Type type,
            NodeProgress.Step step,
            boolean withdrawn,
            boolean halted,
            boolean turn,
            boolean force,
            boolean overdue,
            int jobs,
            boolean silent,
            String faults,
            Spare spare,
            boolean installsSystem,
            boolean needsDriver,
            Verdict verdict,
            boolean queued) {}

    sealed interface Move {
        Move WAIT = new Wait(false);
        Move CANCEL = new Cancel();

        /** Stay at this step, and perhaps take the jobs that are in the way off the node. */
        record Wait(boolean interrupt) implements Move {}

        record Go(NodeProgress.Step step) implements Move {}

        record Fail(String cause) implements Move {}

        record Cancel() implements Move {}
    }

    static Move next(Situation node) {
        if (node.type() == Operation.Type.REMOVAL) {
            return node.withdrawn()
                    ? new Move.Go(DONE)
                    : node.step() == WAITING_FOR_TURN ? new Move.Go(WAITING_FOR_JOBS) : Move.WAIT;
        }
        if (node.withdrawn()) {
            return Move.CANCEL;
        }
        // A machine that has been touched is seen through, whatever has become of the rest of the operation.
        if (actionOf(node.step()).isPresent() && !(node.halted() && isUntouched(node))) {
            return node.verdict() instanceof Verdict.Failed failed
                    ? new Move.Fail(failed.cause())
                    : node.verdict() instanceof Verdict.Done ? afterWork(node) : Move.WAIT;
        }
        if (node.halted()) {
            return Move.CANCEL;
        }
        if (node.type() == Operation.Type.REPLACE) {
            return replacing(node);
        }
        return node.step() == WAITING_FOR_TURN ? beginning(node) : draining(node);
    }

    /** What a step does to the machine. */
    static Optional<Provision.Action> actionOf(NodeProgress.Step step) {
        return switch (step) {
            case INSTALLING_SYSTEM -> Optional.of(Provision.Action.INSTALL_SYSTEM);
            case INSTALLING_DRIVER -> Optional.of(Provision.Action.INSTALL_DRIVER);
            case REBOOTING -> Optional.of(Provision.Action.REBOOT);
            case WIPING -> Optional.of(Provision.Action.WIPE);
            default -> Optional.empty();
        };
    }

    /** The state that a step puts its node in; unspecified where it leaves it in service. */
    static Node.State stateAt(Operation.Type type, NodeProgress.Step step) {
        return switch (step) {
            case WAITING_FOR_JOBS ->
                type == Operation.Type.DISABLE_ACCELERATOR ? Node.State.STATE_UNSPECIFIED : Node.State.DRAINING;
            case SWAPPING -> Node.State.REPLACING;
            case REBOOTING -> Node.State.REBOOTING;
            case INSTALLING_SYSTEM, INSTALLING_DRIVER, WIPING ->
                type == Operation.Type.RESET ? Node.State.RESETTING : Node.State.UPGRADING;
            default -> Node.State.STATE_UNSPECIFIED;
        };
    }

    /** What has gone wrong on one node would go wrong on the next. */
    static boolean isRollout(Operation.Type type) {
        return type == Operation.Type.RESET || type == Operation.Type.DRIVER_UPGRADE;
    }

    private static boolean isUntouched(Situation node) {
        boolean hasNewSystem =
                node.type() == Operation.Type.RESET && node.installsSystem() && node.step() != INSTALLING_SYSTEM;
        return node.queued() && !hasNewSystem;
    }

    private static Move beginning(Situation node) {
        if (!node.turn()) {
            return Move.WAIT;
        }
        boolean nothingToWaitFor = node.type() == Operation.Type.RESUME
                || node.type() == Operation.Type.ENABLE_ACCELERATOR
                || (node.type() == Operation.Type.DRIVER_UPGRADE && !node.needsDriver());
        return new Move.Go(nothingToWaitFor ? DONE : WAITING_FOR_JOBS);
    }

    private static Move draining(Situation node) {
        if (node.jobs() > 0) {
            return new Move.Wait(node.force() || node.overdue());
        }
        if (isRollout(node.type()) && node.silent()) {
            return new Move.Fail("Its agent went silent before its turn came.");
        }
        return new Move.Go(
                switch (node.type()) {
                    case RESET -> node.installsSystem() ? INSTALLING_SYSTEM : afterSystem(node);
                    case DRIVER_UPGRADE -> INSTALLING_DRIVER;
                    case REBOOT -> REBOOTING;
                    default -> DONE;
                });
    }

    private static NodeProgress.Step afterSystem(Situation node) {
        return node.needsDriver() ? INSTALLING_DRIVER : WIPING;
    }

    private static Move afterWork(Situation node) {
        if (node.type() == Operation.Type.RESET && node.step() != WIPING) {
            return new Move.Go(node.step() == INSTALLING_SYSTEM ? afterSystem(node) : WIPING);
        }
        return isRollout(node.type()) && !node.faults().isEmpty()
                ? new Move.Fail("It came back with a fault. " + node.faults())
                : new Move.Go(DONE);
    }

    private static Move replacing(Situation node) {

        if (node.overdue()) {
            return new Move.Fail(
                    switch (node.step()) {
                        case WAITING_FOR_JOBS ->
                            "Its jobs did not end in time. Replace it with force to interrupt them.";
                        case SWAPPING -> "The spare machine's agent did not prepare it in time.";
                        default -> "No spare machine of its flavor came in time.";
                    });
        }
        if (node.step() == WAITING_FOR_TURN || node.step() == WAITING_FOR_SPARE) {
            NodeProgress.Step next = node.spare() == Spare.FREE ? WAITING_FOR_JOBS : WAITING_FOR_SPARE;
            return next == node.step() ? Move.WAIT : new Move.Go(next);
        }
        if (node.spare() != Spare.HELD && node.spare() != Spare.PREPARED) {
            return new Move.Go(WAITING_FOR_SPARE);
        }
        if (node.jobs() > 0) {
            return new Move.Wait(node.force());
        }
        if (node.step() == WAITING_FOR_JOBS) {
            return new Move.Go(SWAPPING);
        }
        return node.spare() == Spare.PREPARED ? new Move.Go(DONE) : Move.WAIT;
    }
}
