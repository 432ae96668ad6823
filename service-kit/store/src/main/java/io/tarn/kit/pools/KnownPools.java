package io.tarn.kit.pools;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.events.v1.PoolChanged;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.PoolSeen;
import io.tarn.kit.events.Event;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Signals;
import io.tarn.kit.store.Transaction;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/**
 * A service's own copy of which pools there are, for finding the one that a request names. It needs the migrations in
 * {@code db/known-pools}.
 */
@Singleton
public final class KnownPools {
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final Database database;
    private final Signals signals;
    private final Cache<String, Known> byId =
            Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();

    KnownPools(Database database, Signals signals) {
        this.database = database;
        this.signals = signals;
    }

    /** Call it in the transaction that applies the same events to the rest of the service's copy. */
    public Uni<Void> record(Transaction transaction, List<Event<?>> events) {
        return Transaction.each(Event.select(events, PoolChanged.class), event -> {
            Pool pool = event.payload().getPool();
            signals.sendAfterCommit(transaction, subject(pool.getId()));
            return transaction.execute(
                    """
                    insert into known_pool (id, project, name, version, deleted, create_time)
                    values ($1, $2, $3, $4, $5, $6)
                    on conflict (id) do update set version = excluded.version, deleted = excluded.deleted
                    where known_pool.version < excluded.version""",
                    pool.getId(),
                    pool.getProject(),
                    pool.getName(),
                    pool.getVersion(),
                    pool.getState() == Pool.State.DELETED,
                    Times.fromProto(pool.getCreateTime()).atOffset(ZoneOffset.UTC));
        });
    }

    /**
     * The id of the pool that a request names. If the gateway has seen a later version of it than this service has, this
     * waits briefly to catch up, so that a call made right after a create or a resize finds what that call made.
     */
    public Uni<String> idOf(Call call, String project, String name) {
        return call.poolSeen().map(seen -> caughtUp(seen, project, name)).orElseGet(() -> byName(project, name));
    }

    /** As {@link #idOf}, for a method that outlives its pool: failing a live pool, the last that had the name. */
    public Uni<String> idOfLatest(Call call, String project, String name) {
        return call.poolSeen()
                .map(seen -> caughtUp(seen, project, name))
                .orElseGet(() -> database.read(session -> session.createNativeQuery(
                                        "select id from known_pool where project = ?1 and name = ?2 order by create_time desc limit 1",
                                        String.class)
                                .setParameter(1, project)
                                .setParameter(2, name)
                                .getSingleResultOrNull())
                        .onItem()
                        .ifNull()
                        .failWith(() -> Refusal.notFound("pool", name)));
    }

    private Uni<String> caughtUp(PoolSeen seen, String project, String name) {
        Known cached = byId.getIfPresent(seen.id());
        Uni<Optional<Known>> known = cached != null && cached.version() >= seen.version()
                ? Uni.createFrom().item(Optional.of(cached))
                : signals.briefly(
                                subject(seen.id()),
                                PATIENCE,
                                () -> load(seen.id())
                                        .map(found -> found.filter(pool -> pool.version() >= seen.version())))
                        .map(current -> current.or(() -> Optional.ofNullable(byId.getIfPresent(seen.id()))));
        return known.map(found -> {
            Known pool = found.orElseThrow(() -> new Refusal(
                    Reason.UNAVAILABLE, "Word of pool " + Refusal.quote(name) + " has not arrived yet. Try again."));
            if (!pool.project().equals(project) || !pool.name().equals(name)) {
                throw Refusal.notFound("pool", name);
            }
            return seen.id();
        });
    }

    private Uni<Optional<Known>> load(String id) {
        return database.read(session -> session.createNativeQuery(
                                "select project, name, version from known_pool where id = ?1", Object[].class)
                        .setParameter(1, id)
                        .getSingleResultOrNull())
                .map(row -> Optional.ofNullable(row)
                        .map(found -> new Known((String) found[0], (String) found[1], (Long) found[2])))
                .invoke(known -> known.ifPresent(pool -> byId.put(id, pool)));
    }

    private Uni<String> byName(String project, String name) {
        return database.read(session -> session.createNativeQuery(
                                "select id from known_pool where project = ?1 and name = ?2 and not deleted",
                                String.class)
                        .setParameter(1, project)
                        .setParameter(2, name)
                        .getResultList())
                .map(ids -> {
                    // Two pools have no mutual order: one's successor can be heard of before its own end.
                    if (ids.size() > 1) {
                        throw new Refusal(
                                Reason.UNAVAILABLE,
                                "Pool " + Refusal.quote(name) + " has just been made again. Try again.");
                    }
                    return ids.stream().findFirst().orElseThrow(() -> Refusal.notFound("pool", name));
                });
    }

    private static String subject(String poolId) {
        return "pool/" + poolId;
    }

    private record Known(String project, String name, long version) {}
}
