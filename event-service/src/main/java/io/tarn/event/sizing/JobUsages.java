package io.tarn.event.sizing;

import static java.util.stream.Collectors.toMap;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.GetJobUsageRequest;
import io.tarn.api.v1.Held;
import io.tarn.api.v1.JobResources;
import io.tarn.api.v1.JobUsage;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.RunUsage;
import io.tarn.contracts.Quantities;
import io.tarn.contracts.Refusal;
import io.tarn.event.usage.LatestReadings;
import io.tarn.kit.api.Call;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Transaction;
import jakarta.inject.Singleton;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One job's use, and the advice for its next request. */
@Singleton
final class JobUsages {
    private static final int RUNS_SHOWN = 100;

    /** The hours of each task's latest run, by the kind of node. */
    private static final String HOURS = """
            select node_cpu_millis, node_memory_bytes, node_accelerators, exclusive, hourly, currency,
                sum(greatest(0, extract(epoch from coalesce(end_time, $3) - start_time)))::float8 / 3600
            from (select *, max(number) over (partition by job_id) as latest from run_use
                    where pool_id = $1 and (job_id = $2 or (array_id = $2 and array_id <> ''))) run
                join flavor_price using (flavor)
            where number = latest and start_time is not null
            group by 1, 2, 3, 4, 5, 6""";

    private final Database database;
    private final KnownPools pools;
    private final LatestReadings readings;
    private final SizingSettings settings;

    JobUsages(Database database, KnownPools pools, LatestReadings readings, SizingSettings settings) {
        this.database = database;
        this.pools = pools;
        this.readings = readings;
        this.settings = settings;
    }

    Uni<JobUsage> get(Call call, GetJobUsageRequest request) {
        return pools.idOfLatest(call, request.getProject(), request.getPool())
                .chain(poolId -> database.transact(transaction -> {
                    RunRows rows = new RunRows(transaction, RunRows.soFar(readings.ofProject(request.getProject())));
                    return rows.of(poolId, request.getJob())
                            .chain(own -> own.isEmpty()
                                    ? Uni.createFrom().failure(unknown(request.getJob()))
                                    : rows.like(own.get(0), poolId, request.getJob())
                                            .chain(others -> advise(transaction, poolId, request, own, others)));
                }));
    }

    private Refusal unknown(String job) {
        return new Refusal(
                Reason.NOT_FOUND,
                "No run of job " + Refusal.quote(job) + " is known. Runs are kept from when they get a node until "
                        + settings.retention().toDays() + " days after their end.");
    }

    private static Uni<JobUsage> advise(
            Transaction transaction,
            String poolId,
            GetJobUsageRequest request,
            List<RunRows.Row> own,
            List<RunRows.Row> others) {
        Map<String, Run> considered = new LinkedHashMap<>();
        Stream.concat(own.stream(), others.stream()).forEach(row -> considered.putIfAbsent(row.id(), row.run()));
        Advisor.Advised advised = Advisor.advise(List.copyOf(considered.values()));
        List<Run> runs = own.stream().map(RunRows.Row::run).toList();
        Held asked = runs.get(0).asked();

        JobUsage.Builder usage = JobUsage.newBuilder()
                .setJob(request.getJob())
                .setName(own.get(0).name())
                .setAsked(asked)
                .addAllRuns(runs.stream().limit(RUNS_SHOWN).map(Run::shown).toList())
                .addAllAdvice(advised.advice())
                .setNextRequest(resources(advised.next()))
                .setRunsConsidered((int) considered.values().stream()
                        .map(Run::used)
                        .filter(used -> !used.equals(RunUsage.getDefaultInstance()))
                        .count());
        Summary.of(latest(runs)).ifPresent(usage::setUsed);
        return transaction
                .select(HOURS, poolId, request.getJob(), transaction.now().atOffset(ZoneOffset.UTC))
                .map(hours -> withSaving(usage, asked, advised.next(), hours));
    }

    /** Those of the latest run of the job, or of each task. */
    private static List<Run> latest(List<Run> runs) {
        Map<String, Integer> numbers =
                runs.stream().map(Run::shown).collect(toMap(JobUsage.Run::getJob, JobUsage.Run::getNumber, Math::max));
        return runs.stream()
                .filter(run -> run.shown().getNumber()
                        == numbers.getOrDefault(run.shown().getJob(), 0))
                .toList();
    }

    private static JobUsage withSaving(JobUsage.Builder usage, Held asked, Held next, List<Object[]> kindsOfNode) {
        double hours = 0;
        double saving = 0;
        for (Object[] kind : kindsOfNode) {
            Held capacity = RunRows.capacity(kind, 0);
            double part = (Boolean) kind[3] ? 0 : Prices.part(asked, capacity) - Prices.part(next, capacity);
            hours += (Double) kind[6];
            saving += part * (Double) kind[4] * (Double) kind[6];
        }
        if (hours > 0) {
            String currency = (String) kindsOfNode.get(0)[5];
            usage.setSaving(Prices.money(saving, currency)).setHourlySaving(Prices.money(saving / hours, currency));
        }
        return usage.build();
    }

    private static JobResources resources(Held next) {
        return JobResources.newBuilder()
                .setCpu(Quantities.formatMillis(next.getCpuMillis()))
                .setMemory(Quantities.formatBytes(next.getMemoryBytes()))
                .setGpu(Quantities.formatMillis(next.getAcceleratorMillis()))
                .build();
    }
}
