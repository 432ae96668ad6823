package io.tarn.kit.store;

import com.google.protobuf.Message;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.tarn.kit.api.Trace;
import io.tarn.kit.events.Event;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.hibernate.reactive.mutiny.Mutiny;
import org.hibernate.reactive.mutiny.impl.MutinyStatelessSessionImpl;
import org.hibernate.reactive.pool.ReactiveConnection;

/** One open transaction. It runs one statement at a time, so chain its steps; never combine them. */
public final class Transaction {
    private final Mutiny.StatelessSession session;
    private final Clock clock;
    private final List<Event<?>> raised = new ArrayList<>();
    private final List<Runnable> afterCommit = new ArrayList<>();

    Transaction(Mutiny.StatelessSession session, Clock clock) {
        this.session = session;
        this.clock = clock;
    }

    public Mutiny.StatelessSession session() {
        return session;
    }

    public Instant now() {
        return clock.instant();
    }

    /**
     * Publishes a fact if this transaction commits. Events with one key are read in the order in which they were raised,
     * provided that the transactions which raise them hold one lock.
     */
    public void raise(String key, Message payload, Trace trace) {
        raise(key, payload, trace, now());
    }

    public void raise(String key, Message payload, Trace trace, Instant happened) {
        raised.add(Event.of(key, payload, trace, happened));
    }

    /** For a fact whose id others keep. */
    public void raise(Event<?> event) {
        raised.add(event);
    }

    public List<Event<?>> raised() {
        return raised;
    }

    public void afterCommit(Runnable action) {
        afterCommit.add(action);
    }

    /** Waits for, and holds to the end of the transaction, a lock that all replicas know by this name. */
    public Uni<Void> lock(String name) {
        return select("select 1 from pg_advisory_xact_lock(hashtextextended($1, 0))", name)
                .replaceWithVoid();
    }

    /** Inserts rows of one entity in one round trip. */
    public Uni<Void> insert(Collection<?> rows) {
        return rows.isEmpty() ? Uni.createFrom().voidItem() : session.insertMultiple(List.copyOf(rows));
    }

    public Uni<Void> update(Collection<?> rows) {
        return rows.isEmpty() ? Uni.createFrom().voidItem() : session.updateMultiple(List.copyOf(rows));
    }

    public Uni<Void> delete(Collection<?> rows) {
        return rows.isEmpty() ? Uni.createFrom().voidItem() : session.deleteMultiple(List.copyOf(rows));
    }

    /** Plain SQL with {@code $1} parameters, for what entities cannot say: upserts, and many rows passed as arrays. */
    public Uni<Integer> execute(String sql, Object... parameters) {
        return Uni.createFrom().completionStage(() -> connection().update(sql, parameters));
    }

    public Uni<List<Object[]>> select(String sql, Object... parameters) {
        return Uni.createFrom()
                .completionStage(() -> connection().select(sql, parameters))
                .map(result -> {
                    List<Object[]> rows = new ArrayList<>();
                    result.forEachRemaining(rows::add);
                    return rows;
                });
    }

    /** Takes a step for each item in turn. */
    public static <T> Uni<Void> each(Collection<T> items, Function<T, Uni<?>> step) {
        return Multi.createFrom().iterable(items).call(step).onItem().ignoreAsUni();
    }

    private ReactiveConnection connection() {
        return ((MutinyStatelessSessionImpl) session).getReactiveConnection();
    }

    void committed() {
        afterCommit.forEach(Runnable::run);
    }
}
