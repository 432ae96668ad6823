package io.tarn.event.usage;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.ListReadingsRequest;
import io.tarn.api.v1.ListReadingsResponse;
import io.tarn.api.v1.NodeReading;
import io.tarn.api.v1.QueryPoolUsageRequest;
import io.tarn.api.v1.QueryProjectUsageRequest;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.UsageHistory;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Page;
import io.tarn.kit.pools.KnownPools;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;

@Singleton
final class UsageQueries {
    private static final int QUERIES_AT_ONCE = 2;
    private static final int QUERIES_WAITING = 200;
    private static final long HOUR = 3_600;

    private final DataSource database;
    private final KnownPools pools;
    private final LatestReadings latest;
    private final Intake intake;
    private final Retention retention;
    private final Clock clock;
    private final ExecutorService threads = new ThreadPoolExecutor(
            QUERIES_AT_ONCE, QUERIES_AT_ONCE, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(QUERIES_WAITING));

    UsageQueries(
            DataSource database,
            KnownPools pools,
            LatestReadings latest,
            Intake intake,
            Retention retention,
            Clock clock) {
        this.database = database;
        this.pools = pools;
        this.latest = latest;
        this.intake = intake;
        this.retention = retention;
        this.clock = clock;
    }

    Uni<ListReadingsResponse> listReadings(Call call, ListReadingsRequest request) {
        if (request.getNodeCount() > Page.LARGEST_SIZE) {
            throw Refusal.overLimit("nodes a batch", Page.LARGEST_SIZE);
        }
        Set<String> named = new TreeSet<>(request.getNodeList());
        return pools.idOf(call, request.getProject(), request.getPool()).map(poolId -> {
            Page page = Page.of(request.getPageSize(), request.getPageToken(), "readings", poolId, named);
            Page.Slice<NodeReading> slice = page.slice(
                    latest.ofPool(poolId).stream()
                            .filter(reading -> named.isEmpty() || named.contains(reading.getNode()))
                            .filter(reading -> reading.getNode().compareTo(page.afterText()) > 0)
                            .limit(page.fetchSize())
                            .toList(),
                    NodeReading::getNode,
                    NodeReading::getSerializedSize);
            return ListReadingsResponse.newBuilder()
                    .addAllReadings(slice.items())
                    .setNextPageToken(slice.nextPageToken())
                    .build();
        });
    }

    Uni<UsageHistory> ofPool(Call call, QueryPoolUsageRequest request) {
        return pools.idOfLatest(call, request.getProject(), request.getPool())
                .chain(poolId -> answer(Question.of(request, poolId)));
    }

    Uni<UsageHistory> ofProject(QueryProjectUsageRequest request) {
        return answer(Question.of(request));
    }

    private Uni<UsageHistory> answer(Question question) {
        return Uni.createFrom()
                .item(() -> Sql.transact(database, sql -> chart(sql, question)).toProto())
                .runSubscriptionOn(threads)
                .onFailure(RejectedExecutionException.class)
                .transform(full -> new Refusal(Reason.UNAVAILABLE, "Too many queries of usage are waiting. Try again."))
                .onFailure(failure -> failure instanceof Sql.Failure failed && failed.passing)
                .transform(down -> new Refusal(Reason.UNAVAILABLE, "The database does not answer. Try again."));
    }

    private Chart chart(Sql sql, Question question) {
        long now = clock.instant().getEpochSecond();
        History history = new History(sql, question.project(), question.subject(), intake.settled());
        long end = question.end().orElse(now);
        long start = question.start().orElse(end - HOUR);
        if (question.subject().isJob() && question.start().isEmpty()) {
            LongSummaryStatistics ran = extent(history, end, now);
            if (ran.getCount() > 0) {
                start = ran.getMin();
                end = question.end().orElse(ran.getMax());
            }
        }
        Window window = Window.of(start, end, question.period(), retention, now).orThrow();
        Chart chart = new Chart(question, window);
        Tier tier = window.tier();
        history.read(tier, Math.max(window.start(), retention.oldest(tier, now)), window.end(), chart::add);
        return chart;
    }

    /** The times between which a subject was measured: found by the hour, and then at each end as finely as is kept. */
    private LongSummaryStatistics extent(History history, long before, long now) {
        LongSummaryStatistics rough = new LongSummaryStatistics();
        history.read(Tier.HOURLY, retention.oldest(Tier.HOURLY, now), before, block -> block.measured(before, rough));
        if (rough.getCount() == 0) {
            return rough;
        }
        LongSummaryStatistics fine = new LongSummaryStatistics();
        for (long time :
                new TreeSet<>(List.of(Tier.floor(rough.getMin(), HOUR), Tier.floor(rough.getMax() - 1, HOUR)))) {
            history.read(retention.finest(time, now), time, time + HOUR, block -> block.measured(before, fine));
        }
        return fine;
    }

    @PreDestroy
    void close() {
        threads.shutdownNow();
    }
}
