package io.tarn.job.queues;

import static java.util.stream.Collectors.toSet;

import io.tarn.api.v1.Node;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolResource;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.events.v1.SchedulingChanged;
import io.tarn.kit.api.Call;
import io.tarn.kit.pools.WaitingSeats;
import io.tarn.kit.store.Transaction;
import io.tarn.scheduler.Scheduler;
import io.tarn.scheduler.model.Offer;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** A pool that nothing else can change while a caller changes its queues or reservations. */
public record HeldPool(Call call, Transaction transaction, Pool pool, Scheduler scheduler) {
    public String id() {
        return pool.getId();
    }

    public void requireNodes(Collection<String> names) {
        Set<String> known = scheduler.offers().stream().map(Offer::name).collect(toSet());
        names.stream().filter(name -> !known.contains(name)).findFirst().ifPresent(name -> {
            throw notingWaitingSeats(new Refusal(
                            Reason.UNKNOWN_NODE,
                            "The pool has no node " + Refusal.quote(name) + ". 'tarn node list' shows them.")
                    .with("node", name));
        });
    }

    /** For a refusal that a node on its way could overturn. */
    public Refusal notingWaitingSeats(Refusal refusal) {
        List<Offer> staying = scheduler.offers().stream()
                .filter(node -> node.state() != Node.State.REPLACING && node.state() != Node.State.DELETING)
                .toList();
        int seats = pool.getResourcesList().stream()
                .mapToInt(PoolResource::getCount)
                .sum();
        return WaitingSeats.note(refusal, (long) seats - staying.size());
    }

    /** Writes "Queue fast was created by ann." in the pool's history. */
    public void announce(String kind, String name, String verb) {
        transaction.raise(
                id(),
                SchedulingChanged.newBuilder()
                        .setPoolId(id())
                        .setName(name)
                        .setMessage("%s %s was %s by %s."
                                .formatted(kind, name, verb, call.caller().name()))
                        .build(),
                call.trace());
    }
}
