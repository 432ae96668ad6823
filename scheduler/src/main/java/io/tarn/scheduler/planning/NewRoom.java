package io.tarn.scheduler.planning;

import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.nodes.NodeUse;
import io.tarn.scheduler.queue.HeadTree;
import io.tarn.scheduler.queue.Kinds;
import io.tarn.scheduler.queue.Kinds.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the heads of lines that fit, as things stand, a node that has had new room since the last whole cycle. */
final class NewRoom {
    private final Kinds kinds;
    private final Claims claims;
    private final Instant now;
    /** Room only shrinks during a cycle, so a kind is taken out once none of its jobs fits. */
    private final Map<Kind, HeadTree.Room> rooms = new LinkedHashMap<>();

    NewRoom(Board board, Claims claims, Instant now) {
        kinds = board.queue.kinds();
        this.claims = claims;
        this.now = now;
        if (board.roomier.isEmpty()) {
            return;
        }
        for (Kind kind : kinds.all().keySet()) {
            List<NodeUse> nodes = nodesFor(kind, board);
            if (!nodes.isEmpty()) {
                rooms.put(
                        kind,
                        (cpu, memory, time) -> anyHasRoom(nodes, kind.demand().withSize(cpu, memory), time));
            }
        }
    }

    private static List<NodeUse> nodesFor(Kind kind, Board board) {
        List<NodeUse> nodes = new ArrayList<>();
        for (NodeUse node : board.roomier) {
            if (node.fits(kind.demand())) {
                nodes.add(node);
            }
        }
        if (!nodes.isEmpty()) {
            nodes.removeIf(board.rules()
                    .usable(board.rules().reach(kind.queue()), kind.demand())
                    .negate());
        }
        return nodes;
    }

    private boolean anyHasRoom(List<NodeUse> nodes, Demand demand, Duration timeLimit) {
        for (NodeUse node : nodes) {
            if (node.fits(demand) && claims.allow(node, demand, Ticket.end(now, timeLimit))) {
                return true;
            }
        }
        return false;
    }

    boolean admits(Ticket job) {
        HeadTree.Room room = rooms.get(Kind.of(job));
        return room != null && room.admits(job);
    }

    /** Whether no account has such a job. */
    boolean isUsedUp() {
        for (var open = rooms.entrySet().iterator(); open.hasNext(); open.remove()) {
            Map.Entry<Kind, HeadTree.Room> room = open.next();
            HeadTree heads = kinds.all().get(room.getKey());
            if (heads != null && heads.hasAny(room.getValue())) {
                return false;
            }
        }
        return true;
    }

    /** The next such job of the same account that is within its limits. */
    @Nullable
    Ticket after(Ticket previous, Limited limited) {
        if (isUsedUp()) {
            return null;
        }
        return kinds.firstAfter(previous, kind -> {
            HeadTree.Room room = rooms.get(kind);
            HeadTree.Room within = limited.room(previous.account(), kind);
            return room == null
                    ? null
                    : (cpu, memory, time) -> room.admits(cpu, memory, time) && within.admits(cpu, memory, time);
        });
    }
}
