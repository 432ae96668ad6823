package io.tarn.pool;

import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.CreatePoolRequest;
import io.tarn.api.v1.JobType;
import io.tarn.api.v1.ListPoolsRequest;
import io.tarn.api.v1.ListPoolsResponse;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolResource;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.ResizePoolRequest;
import io.tarn.api.v1.SetPoolJobTypesRequest;
import io.tarn.api.v1.UpdatePoolTagsRequest;
import io.tarn.events.v1.NodeChanged;
import io.tarn.internal.v1.ResizePoolCommand;
import io.tarn.internal.v1.SeatClosingServiceGrpc;
import io.tarn.kit.testing.Patience;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.TestServers;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A pool's specifications, job types and tags, and finding pools by them. */
@QuarkusTest
@QuarkusTestResource(RealServers.class)
class PoolDetailsTest extends RentalFixture {
    @Test
    void poolsAreFoundByEachFilterAndByAllAtOnce() {
        String firstOrder = rental.create(1, Rental.prepaid(1)).getTerm().getOrder();
        String renewal = rental.renew().getTerm().getOrder();
        rental.fill(start);
        Pool serve = rental.pools.createPool(creation("serve")
                .addJobTypes(JobType.INFERENCE)
                .putTags("团队", "a=b")
                .putTags("x=y", "")
                .build());
        rental.pools.createPool(creation("serve-notes")
                .addJobTypes(JobType.NOTEBOOK)
                .putTags("团队", "c")
                .build());

        assertThat(names(listing().addJobType(JobType.INFERENCE))).containsExactly("serve", "train");
        assertThat(names(listing().addJobType(JobType.INFERENCE).addJobType(JobType.NOTEBOOK)))
                .hasSize(3);
        assertThat(names(listing().addState(Pool.State.RUNNING).addState(Pool.State.FROZEN)))
                .containsExactly("train");
        assertThat(names(listing().setName("ERV"))).containsExactly("serve", "serve-notes");
        assertThat(names(listing().setName("%"))).isEmpty();
        assertThat(names(listing().setId(serve.getId()))).containsExactly("serve");
        assertThat(names(listing().setOrderId(firstOrder))).containsExactly("train");
        assertThat(names(listing().setOrderId(renewal))).containsExactly("train");
        assertThat(names(listing().setOrderId("none"))).isEmpty();
        assertThat(names(listing().setOrderId(renewal).setProject("elsewhere"))).isEmpty();
        assertThat(names(listing().addTag("团队"))).containsExactly("serve", "serve-notes");
        assertThat(names(listing().addTag("团队=a=b").addTag("x=y"))).containsExactly("serve");
        assertThat(names(listing().addTag("团队=a"))).isEmpty();
        assertThat(names(listing().addTag("' or ''='"))).isEmpty();
        assertThat(names(listing().setNetwork("none"))).isEmpty();
        assertThat(names(listing().setName("serve").addTag("团队").addJobType(JobType.NOTEBOOK)))
                .containsExactly("serve-notes");

        ListPoolsResponse page =
                rental.pools.listPools(listing().addTag("团队").setPageSize(1).build());
        assertThat(page.getPoolsList()).containsExactly(serve);
        assertThat(names(listing().addTag("团队").setPageToken(page.getNextPageToken())))
                .containsExactly("serve-notes");
        assertThat(reasonOf(() -> names(listing().setPageToken(page.getNextPageToken()))))
                .isEqualTo(Reason.INVALID_PAGE_TOKEN);
    }

    @Test
    void eachFlavorHasItsOwnCountAndContainerEngine() {
        String other = new Rental(url).flavor;
        rental.pools.createPool(
                creation(Rental.POOL).addResources(resource(other, 2, 200)).build());
        assertThat(rental.pool().getResourcesList())
                .containsExactlyInAnyOrder(resource(rental.flavor, 1, 50), resource(other, 2, 200));

        assertThat(rental.closing.resizePool(resizing(resource(other, 3, 0))).getResourcesList())
                .contains(resource(other, 3, 200));
        rental.closing.resizePool(resizing(resource(other, 3, 500)));
        assertThat(rental.pool().getResourcesList()).contains(resource(other, 3, 500));
        var finance = SeatClosingServiceGrpc.newBlockingStub(
                rental.probe.as(TestServers.shared().token(rental.project + "-finance", rental.project, "finance")));
        assertThat(reasonOf(() -> finance.resizePool(resizing(resource(other, 3, 60)))))
                .isEqualTo(Reason.PERMISSION_DENIED);

        rental.closing.resizePool(resizing(resource(other, 0, 0)));
        assertThat(rental.closing.resizePool(resizing(resource(other, 1, 0))).getResourcesList())
                .contains(resource(other, 1, 50));
    }

    @Test
    void theEngineSizeIsEnforcedWhileEveryNodeOfTheFlavorEnforcesIt() {
        assertThat(rental.create(2, Billing.newBuilder()).getResources(0).getContainerEngineSizeEnforced())
                .isFalse();

        for (int seat = 0; seat < 2; seat++) {
            boolean enforced = seat == 0;
            rental.probe.tell(
                    rental.poolId,
                    NodeChanged.newBuilder()
                            .setPoolId(rental.poolId)
                            .setSeatId(rental.seats().get(seat).getId())
                            .setName("node-" + seat)
                            .setState(Node.State.AVAILABLE)
                            .setContainerEngineSizeEnforced(enforced));
            Patience.eventually(() -> assertThat(rental.pool().getResources(0).getContainerEngineSizeEnforced())
                    .isEqualTo(enforced));
        }
    }

    @Test
    void aPoolTakesEveryTypeOfJobUntilItIsToldOtherwise() {
        Pool before = rental.create(1, Billing.newBuilder());
        assertThat(before.getJobTypesList()).containsExactly(JobType.TRAINING, JobType.INFERENCE, JobType.NOTEBOOK);
        SetPoolJobTypesRequest.Builder types =
                SetPoolJobTypesRequest.newBuilder().setProject(rental.project).setPool(Rental.POOL);

        assertThat(reasonOf(() -> rental.pools.setPoolJobTypes(types.build()))).isEqualTo(Reason.INVALID_ARGUMENT);
        rental.pools.setPoolJobTypes(types.addJobTypes(JobType.NOTEBOOK).build());
        assertThat(rental.pool().getJobTypesList()).containsExactly(JobType.NOTEBOOK);
        assertThat(rental.pool().getVersion()).isGreaterThan(before.getVersion());
    }

    @Test
    void racingUpdatesLoseNoTagAndStopAtTwenty() {
        rental.create(1, Billing.newBuilder());

        List<CompletableFuture<Pool>> racing = IntStream.range(0, 20)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> rental.pools.updatePoolTags(tagging("k" + i).build())))
                .toList();
        racing.forEach(CompletableFuture::join);

        assertThat(rental.pool().getTagsCount()).isEqualTo(20);
        assertThat(reasonOf(() -> rental.pools.updatePoolTags(tagging("more").build())))
                .isEqualTo(Reason.TOO_MANY_TAGS);
        assertThat(rental.pools
                        .updatePoolTags(tagging("more").addRemoveKeys("k0").build())
                        .getTagsMap())
                .containsKey("more")
                .doesNotContainKey("k0");
    }

    private CreatePoolRequest.Builder creation(String name) {
        return rental.creation(1, Billing.newBuilder()).toBuilder().setName(name);
    }

    private ListPoolsRequest.Builder listing() {
        return ListPoolsRequest.newBuilder().setProject(rental.project);
    }

    private List<String> names(ListPoolsRequest.Builder listing) {
        return rental.pools.listPools(listing.build()).getPoolsList().stream()
                .map(Pool::getName)
                .toList();
    }

    private UpdatePoolTagsRequest.Builder tagging(String key) {
        return UpdatePoolTagsRequest.newBuilder()
                .setProject(rental.project)
                .setPool(Rental.POOL)
                .putTags(key, "v");
    }

    private ResizePoolCommand resizing(PoolResource resource) {
        return ResizePoolCommand.newBuilder()
                .setRequest(ResizePoolRequest.newBuilder()
                        .setProject(rental.project)
                        .setPool(Rental.POOL)
                        .addResources(resource))
                .build();
    }

    private static PoolResource resource(String flavor, int count, int engineGib) {
        return PoolResource.newBuilder()
                .setFlavor(flavor)
                .setCount(count)
                .setContainerEngineGib(engineGib)
                .build();
    }
}
