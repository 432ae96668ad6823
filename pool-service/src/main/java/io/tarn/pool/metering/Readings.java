package io.tarn.pool.metering;

import io.smallrye.mutiny.Uni;
import io.tarn.kit.store.Transaction;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/**
 * What one change to a pool tells its seats' meters. Saving it needs the project's {@link LockedAccount}. A fact from a time
 * that has been charged winds its meter back, and {@link Settlement} then corrects the ledger.
 */
public final class Readings {
    private final List<MeterRow> started = new ArrayList<>();
    private final List<Mark> marks = new ArrayList<>();
    private final List<Mark> stops = new ArrayList<>();

    public void start(String seat, String project, String poolId, String flavor, Instant time) {
        started.add(new MeterRow(seat, project, poolId, flavor, time));
    }

    public void mark(String seat, Instant time, boolean working) {
        marks.add(new Mark(seat, time, working));
    }

    /** The earliest stop of a meter holds. */
    public void stop(String seat, Instant time) {
        stops.add(new Mark(seat, time, false));
    }

    public Uni<Void> save(Transaction transaction) {
        return transaction
                .insert(started)
                .call(() -> with(transaction, marks, """
                        , kept as (
                            insert into meter_mark
                            select seat_id, time, bool_and(working) from fact join meter using (seat_id) group by seat_id, time
                            on conflict (seat_id, time) do update set working = meter_mark.working and excluded.working)
                        update meter set settled_until = greatest(start_time, earliest.time), due_time = earliest.time
                        from earliest
                        where meter.seat_id = earliest.seat_id and settled_until > greatest(start_time, earliest.time)"""))
                .call(() -> with(transaction, stops, """
                        update meter set end_time = greatest(start_time, earliest.time),
                            settled_until = least(settled_until, greatest(start_time, earliest.time)),
                            due_time = least(due_time, earliest.time)
                        from earliest
                        where meter.seat_id = earliest.seat_id and (end_time is null or end_time > earliest.time)"""));
    }

    private static Uni<?> with(Transaction transaction, List<Mark> facts, String statement) {
        if (facts.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        return transaction.execute(
                """
                with fact (seat_id, time, working) as (select * from unnest($1::text[], $2::timestamptz[], $3::boolean[])),
                earliest as (select seat_id, date_trunc('second', min(time)) as time from fact group by seat_id)
                """ + statement,
                facts.stream().map(Mark::seat).toArray(String[]::new),
                facts.stream().map(fact -> fact.time().atOffset(ZoneOffset.UTC)).toArray(OffsetDateTime[]::new),
                facts.stream().map(Mark::working).toArray(Boolean[]::new));
    }

    private record Mark(String seat, Instant time, boolean working) {}
}
