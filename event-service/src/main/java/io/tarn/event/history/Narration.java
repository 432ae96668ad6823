package io.tarn.event.history;

import com.google.protobuf.Message;
import com.google.protobuf.ProtocolMessageEnum;
import io.tarn.api.v1.BillingEvent;
import io.tarn.api.v1.Event;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeCounts;
import io.tarn.api.v1.Operation;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.TermChange;
import io.tarn.events.v1.HealingStepped;
import io.tarn.events.v1.JobChanged;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.OperationChanged;
import io.tarn.events.v1.PoolChanged;
import io.tarn.events.v1.SchedulingChanged;
import io.tarn.events.v1.SeatEmptied;
import io.tarn.kit.rules.Rule;
import io.tarn.kit.rules.Times;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a pool's history says about each of the other services' facts. */
@Rule
final class Narration {
    private static final Set<ProtocolMessageEnum> ALARMING = Set.of(
            Pool.State.ABNORMAL,
            Pool.State.FAILED,
            Pool.State.FROZEN,
            Node.State.ABNORMAL,
            Node.State.FROZEN,
            Operation.State.FAILED,
            HealingStepped.Step.ISOLATED,
            HealingStepped.Step.WAITING,
            HealingStepped.Step.BREAKER_TRIPPED,
            Job.State.FAILED,
            Job.State.TIMED_OUT,
            BillingEvent.Type.TERM_EXPIRING,
            BillingEvent.Type.TERM_EXPIRED,
            BillingEvent.Type.TERM_FROZEN,
            BillingEvent.Type.RELEASE_DUE);

    private Narration() {}

    static List<Event> of(Message fact, Instant time) {
        return drafts(fact)
                .map(event -> event.setTime(Times.toProto(time)).build())
                .toList();
    }

    private static Stream<Event.Builder> drafts(Message fact) {
        if (fact instanceof PoolChanged change) {
            Pool pool = change.getPool();
            Stream<Event.Builder> state =
                    stateChange(Cause.POOL_STATUS, "Pool", pool.getName(), change.getOldState(), pool.getState(), "");
            // A pool's beginning comes before its first counts, and any other change of state follows from them.
            return change.getOldState() == Pool.State.STATE_UNSPECIFIED
                    ? Stream.concat(state, countChange(change))
                    : Stream.concat(countChange(change), state);
        } else if (fact instanceof NodeChanged node) {
            return Stream.concat(
                    replacement(node),
                    stateChange(
                            Cause.NODE_STATUS,
                            "Node",
                            node.getName(),
                            node.getOldState(),
                            node.getState(),
                            node.getComment()));
        } else if (fact instanceof OperationChanged operation) {
            return Stream.of(operationChange(operation));
        } else if (fact instanceof HealingStepped step) {
            return Stream.of(
                    draft(Cause.SELF_HEALING, step.getNode(), ALARMING.contains(step.getStep()), step.getMessage())
                            .setNewState(step.getStep().name()));
        } else if (fact instanceof SeatEmptied seat && !seat.getNode().isEmpty()) {
            return Stream.of(
                    draft(Cause.NODE_STATUS, seat.getNode(), false, "Node " + seat.getNode() + " has left the pool.")
                            .setOldState(Node.State.DELETING.name())
                            .setNewState("DELETED"));
        } else if (fact instanceof JobChanged job) {
            String exit = job.hasExitCode() ? "Its exit code was " + job.getExitCode() + ". " : "";
            return stateChange(
                    Cause.JOB_STATUS,
                    "Job",
                    job.getJobId(),
                    job.getOldState(),
                    job.getState(),
                    exit + job.getMessage());
        } else if (fact instanceof SchedulingChanged change) {
            return Stream.of(draft(Cause.SCHEDULING, change.getName(), false, change.getMessage()));
        } else if (fact instanceof BillingEvent billing && billing.hasTerm()) {
            // Viewers read the history, and of all billing events only a term's has no amount.
            TermChange term = billing.getTerm();
            return Stream.of(
                    draft(Cause.POOL_TERM, term.getPool(), ALARMING.contains(billing.getType()), term.getMessage())
                            .setNewState(billing.getType().name()));
        }
        return Stream.empty();
    }

    private static <S extends Enum<S> & ProtocolMessageEnum> Stream<Event.Builder> stateChange(
            Cause cause, String kind, String subject, S before, S after, String why) {
        if (before.equals(after)) {
            return Stream.empty();
        }
        String old = label(before);
        String what = old.isEmpty() ? "is " + after : "went from " + old + " to " + after;
        String message = (kind + " " + subject + " " + what + ". " + why).strip();
        return Stream.of(draft(cause, subject, ALARMING.contains(after), message)
                .setOldState(old)
                .setNewState(after.name()));
    }

    private static Stream<Event.Builder> replacement(NodeChanged node) {
        if (node.getReplacedNodeId().isEmpty()) {
            return Stream.empty();
        }
        String message = "Node " + node.getReplacedNode() + " has left the pool, replaced by " + node.getName() + ".";
        return Stream.of(draft(Cause.NODE_STATUS, node.getReplacedNode(), false, message)
                .setOldState(Node.State.REPLACING.name())
                .setNewState("DELETED"));
    }

    /** A node's progress has no states: they would be taken for the operation's. */
    private static Event.Builder operationChange(OperationChanged change) {
        Operation.State state = change.hasProgress() ? change.getProgress().getState() : change.getState();
        Event.Builder event =
                draft(Cause.OPERATION_STATUS, change.getOperationId(), ALARMING.contains(state), change.getMessage());
        return change.hasProgress()
                ? event
                : event.setOldState(label(change.getOldState())).setNewState(state.name());
    }

    private static String label(Enum<?> state) {
        return state.name().equals("STATE_UNSPECIFIED") ? "" : state.name();
    }

    private static Stream<Event.Builder> countChange(PoolChanged change) {
        NodeCounts before = change.getOldCounts();
        NodeCounts after = change.getPool().getNodeCounts();
        if (before.equals(after)) {
            return Stream.empty();
        }
        String message = "Available, abnormal, creating and deleting nodes went from " + counts(before) + " to "
                + counts(after) + ".";
        if (before.getFrozen() != after.getFrozen()) {
            message += " Frozen ones went from " + before.getFrozen() + " to " + after.getFrozen() + ".";
        }
        if (before.getMaintenance() != after.getMaintenance()) {
            message += " Those in maintenance went from " + before.getMaintenance() + " to " + after.getMaintenance()
                    + ".";
        }
        return Stream.of(draft(
                        Cause.POOL_RESOURCES,
                        change.getPool().getName(),
                        after.getAbnormal() > before.getAbnormal(),
                        message)
                .setOldCounts(before)
                .setNewCounts(after));
    }

    private static String counts(NodeCounts counts) {
        return counts.getAvailable() + "/" + counts.getAbnormal() + "/" + counts.getCreating() + "/"
                + counts.getDeleting();
    }

    private static Event.Builder draft(Cause cause, String subject, boolean warning, String message) {
        return Event.newBuilder()
                .setCause(cause.label())
                .setSubject(subject)
                .setType(warning ? Event.Type.WARNING : Event.Type.NORMAL)
                .setMessage(message);
    }
}
