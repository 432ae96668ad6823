package io.tarn.scheduler.queue;

import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Ticket;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** The heads of lines by kind, and then by account, so that new room on a node meets only those that could fit it. */
public final class Kinds {
    private final Map<Kind, Map<Account, HeadTree>> trees = new LinkedHashMap<>();

    /** The jobs of one queue whose demands differ only in CPU and memory, of which this demand has none. */
    public record Kind(String queue, Demand demand) {
        public static Kind of(Ticket job) {
            return new Kind(job.account().queue(), job.demand().withSize(0, 0));
        }
    }

    void addHead(Ticket job) {
        trees.computeIfAbsent(Kind.of(job), kind -> new HashMap<>())
                .computeIfAbsent(job.account(), account -> new HeadTree())
                .add(job);
    }

    void removeHead(Ticket job) {
        trees.computeIfPresent(Kind.of(job), (kind, byAccount) -> {
            byAccount.computeIfPresent(job.account(), (account, tree) -> {
                tree.remove(job);
                return tree.isEmpty() ? null : tree;
            });
            return byAccount.isEmpty() ? null : byAccount;
        });
    }

    public void forEach(BiConsumer<Kind, Map<Account, HeadTree>> visit) {
        trees.forEach(visit);
    }
}
