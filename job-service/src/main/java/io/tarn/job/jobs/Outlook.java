package io.tarn.job.jobs;

import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.tarn.scheduler.Lineup;
import io.tarn.scheduler.reasons.Surveys;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A pool's start estimates and deep positions, which take too long to work out while it is locked. Each is copied under
 * the lock, worked out on another thread, and kept for a little.
 */
final class Outlook {
    /** Fair share drifts even while nothing happens. */
    private static final Duration KEPT = Duration.ofSeconds(5);
    /** What took longer than this is kept in spite of changes, for a few times as long as it took. */
    private static final Duration SLOW = Duration.ofMillis(200);

    private static final int TIMES_AS_LONG = 4;

    // So it is, for as long as anything is kept, in a pool with many nodes or this many queued jobs.
    private static final int MANY_QUEUED = 5_000;

    private volatile @Nullable Kept<Map<String, Instant>> estimates;
    private volatile @Nullable Kept<Positions> positions;

    private record Kept<T>(T value, long version, long lastSequence, Instant done, Duration took) {
        boolean serves(PoolState state, Instant now) {
            Duration age = Duration.between(done, now);
            boolean dear = took.compareTo(SLOW) > 0 && age.compareTo(took.multipliedBy(TIMES_AS_LONG)) < 0;
            boolean large = state.nodeCount() >= Surveys.MANY_NODES || state.scheduler.queued() >= MANY_QUEUED;
            return !age.isNegative() && age.compareTo(KEPT) < 0 && (version == state.version || dear || large);
        }
    }

    /** Call it under the lock, and subscribe after that. Jobs up to the sequence {@code newest} are taken into account. */
    Uni<Map<String, Instant>> estimates(PoolState state, long newest, Clock clock, Instant now) {
        Kept<Map<String, Instant>> last = estimates;
        return last != null && last.serves(state, now) && last.lastSequence() >= newest
                ? Uni.createFrom().item(last.value())
                : workOut(state, state.scheduler.forecast(now)::starts, clock)
                        .invoke(kept -> estimates = kept)
                        .map(Kept::value);
    }

    /** Call it under the lock, and subscribe after that. The latest jobs may be missing. */
    Uni<Positions> positions(PoolState state, Clock clock, Instant now) {
        Kept<Positions> last = positions;
        if (last != null && last.serves(state, now)) {
            return Uni.createFrom().item(last.value());
        }
        Lineup lineup = state.scheduler.lineup(now);
        return workOut(state, () -> new Positions(lineup.inOrder()), clock)
                .invoke(kept -> positions = kept)
                .map(Kept::value);
    }

    private static <T> Uni<Kept<T>> workOut(PoolState state, Supplier<T> work, Clock clock) {
        long version = state.version;
        long lastSequence = state.lastSequence;
        return Uni.createFrom()
                .item(() -> {
                    Instant begun = clock.instant();
                    T value = work.get();
                    Instant done = clock.instant();
                    return new Kept<>(value, version, lastSequence, done, Duration.between(begun, done));
                })
                .runSubscriptionOn(Infrastructure.getDefaultWorkerPool());
    }
}
