package io.tarn.scheduler.planning;

import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.nodes.NodeUse;
import io.tarn.scheduler.queue.HeadTree;
import io.tarn.scheduler.queue.Kinds.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the heads of lines that fit, as things stand, a node that has had new room since the last whole cycle. */
final class NewRoom {
    private final Claims claims;
    private final Instant now;
    private final Map<Kind, HeadTree.Room> rooms = new HashMap<>();
    private final Map<Account, List<Search>> searches = new HashMap<>();

    private record Search(HeadTree heads, HeadTree.Room room) {}

    NewRoom(Board board, Claims claims, Instant now) {
        this.claims = claims;
        this.now = now;
        board.queue.kinds().forEach((kind, byAccount) -> {
            List<NodeUse> nodes = nodesFor(kind, board);
            if (!nodes.isEmpty()) {
                HeadTree.Room room =
                        (cpu, memory, time) -> anyHasRoom(nodes, kind.demand().withSize(cpu, memory), time);
                rooms.put(kind, room);
                byAccount.forEach((account, heads) -> searches.computeIfAbsent(account, key -> new ArrayList<>())
                        .add(new Search(heads, room)));
            }
        });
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
        return room != null
                && room.admits(job.demand().cpuMillis(), job.demand().memoryBytes(), job.timeLimit());
    }

    /** Those that may have such a job. */
    Set<Account> accounts() {
        return searches.keySet();
    }

    /** The next such job of the same account. */
    @Nullable
    Ticket after(Ticket previous) {
        Ticket first = null;
        for (Search search : searches.getOrDefault(previous.account(), List.of())) {
            Ticket found = search.heads().firstAfter(previous, search.room());
            if (found != null && (first == null || Ticket.ORDER.compare(found, first) < 0)) {
                first = found;
            }
        }
        return first;
    }
}
