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

/** One open transaction. It runs one statement at a time, so chain its steps, or {@link #sendAhead}; never combine them. */
public final class Transaction {
    private final Mutiny.StatelessSession session;
    private final Clock clock;
    private final List<Event<?>> raised = new ArrayList<>();
    private final List<Runnable> afterCommit = new ArrayList<>();
    private final List<Uni<?>> sentAhead = new ArrayList<>();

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

    /**
     * Sends one {@link #execute} or {@link #select} now, so that it shares its round trip with the next statement.
     * PostgreSQL still runs them in order, and if it fails the transaction does, whether or not its answer is asked for.
     */
    public <T> Uni<T> sendAhead(Uni<T> statement) {
        Uni<T> answer = statement.memoize().indefinitely();
        answer.subscribe().with(result -> {}, failure -> {});
        sentAhead.add(answer);
        return answer;
    }

    /** Takes a step for each item in turn. */
    public static <T> Uni<Void> each(Collection<T> items, Function<T, Uni<?>> step) {
        return Multi.createFrom().iterable(items).call(step).onItem().ignoreAsUni();
    }

    private ReactiveConnection connection() {
        return ((MutinyStatelessSessionImpl) session).getReactiveConnection();
    }

    /** Fails as the first statement did that was sent ahead and failed. Later ones only say that the transaction is aborted. */
    Uni<Void> awaitSentAhead() {
        return each(sentAhead, answer -> answer);
    }

    void committed() {
        afterCommit.forEach(Runnable::run);
    }
}
