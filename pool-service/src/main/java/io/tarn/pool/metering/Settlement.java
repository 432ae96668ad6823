package io.tarn.pool.metering;

import static java.util.Objects.requireNonNull;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Charge;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Transaction;
import io.tarn.pool.ledger.ChargeRow;
import io.tarn.pool.ledger.LockedAccount;
import io.tarn.pool.money.Tariff;
import io.vertx.core.json.JsonObject;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Charges the meters that are due: on the hour, at their end, and after a late fact. */
public final class Settlement {
    private static final int METERS_A_COMMIT = 250;
    private static final int CHARGES_A_COMMIT = 1_000;

    private final Transaction transaction;
    private final LockedAccount account;
    private final Map<String, NavigableMap<Instant, Boolean>> marksBySeat = new HashMap<>();
    private final Map<String, NavigableMap<Instant, BigDecimal>> pricesByFlavor = new HashMap<>();
    private final Map<String, Charge> poolsById = new HashMap<>();

    private Settlement(Transaction transaction, LockedAccount account) {
        this.transaction = transaction;
        this.account = account;
    }

    /** Does a bounded amount. The caller saves the account. */
    public static Uni<Void> ofDueMeters(Transaction transaction, LockedAccount account) {
        Instant now = transaction.now();
        return transaction
                .session()
                .createSelectionQuery(
                        "from MeterRow where project = :project and dueTime <= :now order by dueTime", MeterRow.class)
                .setParameter("project", account.project())
                .setParameter("now", now)
                .setMaxResults(METERS_A_COMMIT)
                .getResultList()
                .chain(due -> due.isEmpty()
                        ? Uni.createFrom().voidItem()
                        : new Settlement(transaction, account).settle(due, now));
    }

    private Uni<Void> settle(List<MeterRow> due, Instant now) {
        return loadMarks(due)
                .call(() -> loadPrices(due))
                .call(() -> loadPools(due))
                .chain(() -> loadCharges(due))
                .chain(ledger -> {
                    List<MeterRow> settled = new ArrayList<>();
                    int written = 0;
                    for (MeterRow row : due) {
                        if (written < CHARGES_A_COMMIT) {
                            written += settle(row, ledger.getOrDefault(row.seatId, List.of()), now);
                            settled.add(row);
                        }
                    }
                    return transaction.update(settled);
                });
    }

    private int settle(MeterRow row, List<Charge> ledger, Instant now) {
        Tariff tariff = account.tariff();
        Meter meter = new Meter(
                row.seatId,
                row.startTime,
                Optional.ofNullable(row.endTime),
                marksBySeat.getOrDefault(row.seatId, new TreeMap<>()),
                pricesByFlavor.getOrDefault(row.flavor, new TreeMap<>()));
        List<Charge> lines = meter.settle(row.settledUntil, now, ledger, tariff);
        for (Charge line : lines) {
            account.charge(
                    line.getKind() == Charge.Kind.USAGE
                            ? line.toBuilder()
                                    .mergeFrom(requireNonNull(poolsById.get(row.poolId)))
                                    .setFlavor(row.flavor)
                                    .build()
                            : line,
                    Times.fromProto(line.getPeriodStart()));
        }
        row.settledUntil = meter.horizon(now, tariff);
        row.dueTime = meter.nextDue(now, tariff).orElse(null);
        return lines.size();
    }

    /** From the one that was in force when the first unsettled hour began. */
    private Uni<?> loadMarks(List<MeterRow> due) {
        return forEachRow(
                """
                select seat_id, time, working from meter join meter_mark using (seat_id)
                where seat_id = any ($1) and time >= (
                    select coalesce(max(time), '-infinity') from meter_mark earlier
                    where earlier.seat_id = meter.seat_id and earlier.time <= settled_until - interval '1 hour')""",
                due.stream().map(meter -> meter.seatId),
                row -> marksBySeat
                        .computeIfAbsent((String) row[0], seat -> new TreeMap<>())
                        .put(instant(row[1]), (Boolean) row[2]));
    }

    private Uni<?> loadPrices(List<MeterRow> due) {
        return forEachRow(
                "select flavor, since, price::text from hourly_price where flavor = any ($1)",
                due.stream().map(meter -> meter.flavor),
                row -> pricesByFlavor
                        .computeIfAbsent((String) row[0], flavor -> new TreeMap<>())
                        .put(instant(row[1]), new BigDecimal((String) row[2])));
    }

    private Uni<?> loadPools(List<MeterRow> due) {
        return forEachRow(
                "select id, name, tags::text from pool where id = any ($1)",
                due.stream().map(meter -> meter.poolId),
                row -> {
                    Charge.Builder about =
                            Charge.newBuilder().setPoolId((String) row[0]).setPool((String) row[1]);
                    new JsonObject((String) row[2])
                            .forEach(tag -> about.putTags(tag.getKey(), (String) tag.getValue()));
                    poolsById.put(about.getPoolId(), about.build());
                });
    }

    private Uni<Map<String, List<Charge>>> loadCharges(List<MeterRow> due) {
        return transaction
                .session()
                .createSelectionQuery("""
                        select c from MeterRow m join ChargeRow c on c.seatId = m.seatId
                        where m.seatId in :seats and c.periodStart >= m.settledUntil - 1 hour""", ChargeRow.class)
                .setParameter("seats", due.stream().map(meter -> meter.seatId).toList())
                .getResultList()
                .map(ChargeRow::bySeat);
    }

    private Uni<?> forEachRow(String query, Stream<String> keys, Consumer<Object[]> action) {
        return transaction
                .select(query, (Object) keys.distinct().toArray(String[]::new))
                .invoke(rows -> rows.forEach(action));
    }

    private static Instant instant(Object column) {
        return ((OffsetDateTime) column).toInstant();
    }
}
