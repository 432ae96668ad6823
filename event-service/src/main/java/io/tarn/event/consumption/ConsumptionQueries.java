package io.tarn.event.consumption;

import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.tarn.api.v1.ListProjectConsumptionRequest;
import io.tarn.api.v1.ListProjectConsumptionResponse;
import io.tarn.api.v1.Permission;
import io.tarn.api.v1.ProjectConsumption;
import io.tarn.api.v1.RankJobConsumptionRequest;
import io.tarn.api.v1.RankJobConsumptionResponse;
import io.tarn.event.usage.LatestReadings;
import io.tarn.kit.access.Access;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Page;
import jakarta.inject.Singleton;
import java.util.function.Predicate;
import java.util.function.Supplier;

@Singleton
final class ConsumptionQueries {
    private final LatestReadings latest;

    ConsumptionQueries(LatestReadings latest) {
        this.latest = latest;
    }

    Uni<ListProjectConsumptionResponse> listProjects(Call call, ListProjectConsumptionRequest request) {
        Page page = Page.of(request.getPageSize(), request.getPageToken(), "consumption");
        Predicate<String> wanted = project -> project.compareTo(page.afterText()) > 0
                && Access.allows(call.caller(), Permission.PROJECT_READ, project);
        return offTheEventLoop(
                        () -> page.slice(Consumers.projects(latest.ofProjects(wanted)), ProjectConsumption::getProject))
                .map(slice -> ListProjectConsumptionResponse.newBuilder()
                        .addAllProjects(slice.items())
                        .setNextPageToken(slice.nextPageToken())
                        .build());
    }

    Uni<RankJobConsumptionResponse> rankJobs(RankJobConsumptionRequest request) {
        Ranking ranking = Ranking.of(request.getOrderBy(), request.getLimit());
        return offTheEventLoop(() -> Consumers.jobs(latest.ofProject(request.getProject())))
                .map(jobs -> RankJobConsumptionResponse.newBuilder()
                        .addAllJobs(ranking.top(jobs))
                        .setTotalJobs(jobs.size())
                        .build());
    }

    private static <T> Uni<T> offTheEventLoop(Supplier<T> sum) {
        return Uni.createFrom().item(sum).runSubscriptionOn(Infrastructure.getDefaultWorkerPool());
    }
}
