package io.tarn.scheduler.queue;

import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Ticket;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The heads of lines by kind, so that new room on a node meets only those that could fit it. */
public final class Kinds {
    private final Map<Kind, HeadTree> all = new LinkedHashMap<>();
    private final Map<Account, Map<Kind, HeadTree>> byAccount = new HashMap<>();

    /** The jobs of one queue whose demands differ only in CPU and memory, of which this demand has none. */
    public record Kind(String queue, Demand demand) {
        public static Kind of(Ticket job) {
            return new Kind(job.account().queue(), job.demand().withSize(0, 0));
        }
    }

    void addHead(Ticket job) {
        add(all, job);
        add(byAccount.computeIfAbsent(job.account(), account -> new LinkedHashMap<>()), job);
    }

    void removeHead(Ticket job) {
        remove(all, job);
        byAccount.computeIfPresent(job.account(), (account, own) -> {
            remove(own, job);
            return own.isEmpty() ? null : own;
        });
    }

    private static void add(Map<Kind, HeadTree> trees, Ticket job) {
        trees.computeIfAbsent(Kind.of(job), kind -> new HeadTree()).add(job);
    }

    private static void remove(Map<Kind, HeadTree> trees, Ticket job) {
        trees.computeIfPresent(Kind.of(job), (kind, tree) -> {
            tree.remove(job);
            return tree.isEmpty() ? null : tree;
        });
    }

    public Map<Kind, HeadTree> all() {
        return all;
    }

    /** The same account's next head that its kind's room admits. A kind with no room is passed over. */
    public @Nullable Ticket firstAfter(Ticket previous, Function<Kind, HeadTree.@Nullable Room> rooms) {
        Ticket first = null;
        for (Map.Entry<Kind, HeadTree> own :
                byAccount.getOrDefault(previous.account(), Map.of()).entrySet()) {
            HeadTree.Room room = rooms.apply(own.getKey());
            Ticket found = room == null ? null : own.getValue().firstAfter(previous, room);
            if (found != null && (first == null || Ticket.ORDER.compare(found, first) < 0)) {
                first = found;
            }
        }
        return first;
    }
}
