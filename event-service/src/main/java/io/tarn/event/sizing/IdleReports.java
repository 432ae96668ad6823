package io.tarn.event.sizing;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.GetIdleReportRequest;
import io.tarn.api.v1.IdleReport;
import io.tarn.api.v1.RunUsage;
import io.tarn.contracts.Refusal;
import io.tarn.event.usage.LatestReadings;
import io.tarn.kit.api.Call;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Database;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Ranks the accelerator hours that a pool's jobs held and left idle. */
@Singleton
final class IdleReports {
    private static final Duration USUAL_SPAN = Duration.ofDays(7);
    private static final Instant EARLIEST = Times.fromProto(Timestamps.MIN_VALUE);
    private static final int USUAL_ROWS = 20;
    private static final int MOST_ROWS = 1000;

    /**
     * A run keeps only its sums, so one that is partly within the span has its idle time spread evenly over its length.
     * A share of a device counts as that part of the device's seconds. The devices that an exclusive job did
     * not ask for are barred to every job, so they are idle without being measured.
     */
    private static final String QUERY = """
            with runs as (
                select %s, hourly / nullif(node_accelerators, 0) as price, currency,
                    accelerator_millis / 1000.0::float8 as devices,
                    case when exclusive then greatest(node_accelerators - accelerator_millis / 1000.0::float8, 0) else 0 end as barred,
                    least(accelerator_millis, 1000) / 1000.0::float8 as share,
                    extract(epoch from coalesce(end_time, $4) - start_time)::float8 as length,
                    extract(epoch from least(coalesce(end_time, $4), $3) - greatest(start_time, $2))::float8 as within,
                    coalesce(measured_seconds, live.measured, 0) as measured, coalesce(idle_seconds, live.idle, 0) as idle
                from run_use
                    left join unnest($5::text[], $6::float8[], $7::float8[]) live (id, measured, idle) using (id)
                    left join flavor_price using (flavor)
                where pool_id = $1 and (accelerator_millis > 0 or (exclusive and node_accelerators > 0))
                    and (end_time > $2 or end_time is null) and start_time < $3),
            hours as (
                select job, name, user_name, price, currency, (devices + barred) * within / 3600 as held,
                    (least(devices, share * measured / length) + barred) * within / 3600 as measured,
                    (least(devices, share * idle / length) + barred) * within / 3600 as idle
                from runs where within > 0),
            ranked as (
                select job, name, user_name, sum(held) as held, sum(idle) as idle, sum(held - measured) as unmeasured,
                    sum(idle * price) as cost, max(currency) as currency
                from hours group by job, name, user_name)
            select job, name, user_name, held, idle, unmeasured, cost, max(currency) over (),
                sum(held) over (), sum(idle) over (), sum(unmeasured) over (), sum(cost) over ()
            from ranked
            order by coalesce(cost, 0) desc, idle desc, held desc, job, name, user_name
            limit $8""";

    private final Database database;
    private final KnownPools pools;
    private final LatestReadings readings;
    private final Clock clock;

    IdleReports(Database database, KnownPools pools, LatestReadings readings, Clock clock) {
        this.database = database;
        this.pools = pools;
        this.readings = readings;
        this.clock = clock;
    }

    Uni<IdleReport> get(Call call, GetIdleReportRequest request) {
        Instant now = clock.instant();
        Instant end = request.hasEndTime() ? time("endTime", request.getEndTime()) : now;
        Instant start = request.hasStartTime()
                ? time("startTime", request.getStartTime())
                : Collections.max(List.of(end.minus(USUAL_SPAN), EARLIEST));
        if (!start.isBefore(end)) {
            throw Refusal.invalid("startTime", "must be before endTime, which is now by default.");
        }
        if (request.getLimit() < 0 || request.getLimit() > MOST_ROWS) {
            throw Refusal.invalid("limit", "must be from 1 to " + MOST_ROWS + ", not " + request.getLimit() + ".");
        }
        return pools.idOfLatest(call, request.getProject(), request.getPool())
                .chain(poolId -> {
                    Map<String, RunUsage> running = RunRows.soFar(readings.ofPool(poolId));
                    return database.transact(transaction -> transaction.select(
                            QUERY.formatted(keys(request.getGroupBy())),
                            poolId,
                            start.atOffset(ZoneOffset.UTC),
                            end.atOffset(ZoneOffset.UTC),
                            now.atOffset(ZoneOffset.UTC),
                            running.keySet().toArray(String[]::new),
                            running.values().stream()
                                    .map(RunRecorder::measuredSeconds)
                                    .toArray(Double[]::new),
                            running.values().stream()
                                    .map(RunRecorder::idleSeconds)
                                    .toArray(Double[]::new),
                            (long) (request.getLimit() == 0 ? USUAL_ROWS : request.getLimit())));
                })
                .map(rows -> report(start, end, rows));
    }

    private static String keys(GetIdleReportRequest.GroupBy groupBy) {
        return switch (groupBy) {
            case USER -> "'' as job, '' as name, user_name";
            case NAME -> "'' as job, job_name as name, user_name";
            default -> "coalesce(nullif(array_id, ''), job_id) as job, job_name as name, user_name";
        };
    }

    private static IdleReport report(Instant start, Instant end, List<Object[]> rows) {
        IdleReport.Builder report = IdleReport.newBuilder()
                .setStartTime(Times.toProto(start))
                .setEndTime(Times.toProto(end))
                .setTotal(rows.isEmpty() ? IdleReport.Row.newBuilder() : hours(rows.get(0), 8));
        for (Object[] row : rows) {
            report.addRows(hours(row, 3)
                    .setJob((String) row[0])
                    .setName((String) row[1])
                    .setUser((String) row[2]));
        }
        return report.build();
    }

    private static IdleReport.Row.Builder hours(Object[] row, int first) {
        IdleReport.Row.Builder hours = IdleReport.Row.newBuilder()
                .setHeldHours((Double) row[first])
                .setIdleHours((Double) row[first + 1])
                .setUnmeasuredHours((Double) row[first + 2]);
        return row[first + 3] instanceof Double cost ? hours.setCost(Prices.money(cost, (String) row[7])) : hours;
    }

    private static Instant time(String field, Timestamp time) {
        if (!Timestamps.isValid(time)) {
            throw Refusal.invalid(field, "must be a time from the year 1 to 9999.");
        }
        return Times.fromProto(time);
    }
}
