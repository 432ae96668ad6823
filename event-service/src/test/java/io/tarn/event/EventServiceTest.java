package io.tarn.event;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.BillingEvent;
import io.tarn.api.v1.Charge;
import io.tarn.api.v1.Event;
import io.tarn.api.v1.EventServiceGrpc;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.ListEventsRequest;
import io.tarn.api.v1.ListEventsResponse;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeCounts;
import io.tarn.api.v1.NodeProgress;
import io.tarn.api.v1.Operation;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.TermChange;
import io.tarn.api.v1.WatchEventsRequest;
import io.tarn.api.v1.WatchEventsResponse;
import io.tarn.events.v1.HealingStepped;
import io.tarn.events.v1.JobChanged;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.OperationChanged;
import io.tarn.events.v1.PoolChanged;
import io.tarn.kit.api.Page;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.ServiceProbe;
import io.tarn.kit.testing.TestServers;
import java.net.URL;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class EventServiceTest {
    @TestHTTPResource
    URL url;

    private final Pool.Builder pool = Pool.newBuilder()
            .setId(UUID.randomUUID().toString())
            .setProject(TestServers.uniqueName("lab"))
            .setName("train");
    private ServiceProbe probe;
    private EventServiceGrpc.EventServiceBlockingStub events;

    @BeforeEach
    void makeAPool() {
        probe = ServiceProbe.of(url);
        events = EventServiceGrpc.newBlockingStub(probe.as(TestServers.shared().platformAdminToken()))
                .withDeadlineAfter(3, TimeUnit.MINUTES);
        change(Pool.State.CREATING, NodeCounts.newBuilder().setCreating(1));
        eventually(() -> assertThat(list(listing())).hasSize(2));
    }

    @Test
    void bothCausesAreListedInOrderAndCanBeFilteredByType() {
        change(Pool.State.RUNNING, NodeCounts.newBuilder().setAvailable(1));
        job(0);
        change(Pool.State.ABNORMAL, NodeCounts.newBuilder().setAbnormal(1));

        assertThat(until(() -> list(listing()), all -> all.size() == 6))
                .map(Event::getMessage)
                .containsExactly(
                        "Pool train is CREATING.",
                        "Available, abnormal, creating and deleting nodes went from 0/0/0/0 to 0/0/1/0.",
                        "Available, abnormal, creating and deleting nodes went from 0/0/1/0 to 1/0/0/0.",
                        "Pool train went from CREATING to RUNNING.",
                        "Available, abnormal, creating and deleting nodes went from 1/0/0/0 to 0/1/0/0.",
                        "Pool train went from RUNNING to ABNORMAL.");
        assertThat(list(listing().setType(Event.Type.WARNING)))
                .map(Event::getCause, Event::getNewState)
                .containsExactly(tuple("PoolResourcesStatusChange", ""), tuple("PoolStatusChange", "ABNORMAL"));
        assertThat(reasonOf(() -> list(listing().addCause("Gossip")))).isEqualTo(Reason.INVALID_ARGUMENT);
    }

    @Test
    void aTermsChangesAreToldToItsPoolAndMoneyIsNot() {
        BillingEvent.Builder billing = BillingEvent.newBuilder().setProject(pool.getProject());
        probe.tell(
                pool.getProject(),
                billing.setType(BillingEvent.Type.CHARGED)
                        .setCharge(Charge.newBuilder().setPoolId(pool.getId()).setAmount("446.17")));
        for (String type : List.of(
                "TERM_STARTED", "TERM_EXPIRING", "TERM_EXPIRED", "TERM_FROZEN", "RELEASE_DUE", "TERM_RENEWED")) {
            probe.tell(
                    pool.getProject(),
                    billing.setType(BillingEvent.Type.valueOf(type))
                            .setTerm(TermChange.newBuilder()
                                    .setPoolId(pool.getId())
                                    .setPool("train")
                                    .setMessage("About the term.")));
        }
        until(() -> list(listing().addCause("PoolTermChange")), all -> all.size() == 6);
        change(Pool.State.FROZEN, NodeCounts.newBuilder().setFrozen(1));

        assertThat(until(() -> list(listing()), all -> all.size() == 10).toString())
                .contains("About the term.", "Frozen ones went from 0 to 1.")
                .doesNotContain("446.17");
        assertThat(list(listing().setType(Event.Type.WARNING)))
                .map(Event::getNewState)
                .containsExactly("TERM_EXPIRING", "TERM_EXPIRED", "TERM_FROZEN", "RELEASE_DUE", "FROZEN");
    }

    @Test
    void aWatchThatKeepsBreakingResumesWithNoGapOrRepeat() {
        CompletableFuture<?> arriving =
                CompletableFuture.runAsync(() -> IntStream.range(0, 600).forEach(this::job));
        Random random = new Random(1);
        List<String> seen = new ArrayList<>();
        String cursor = "0";
        while (seen.size() < 600) {
            try (io.grpc.Context.CancellableContext watching =
                    io.grpc.Context.current().withCancellation()) {
                io.grpc.Context outer = watching.attach();
                Iterator<WatchEventsResponse> watch = events.watchEvents(
                        watching().addCause("JobStatusChange").setCursor(cursor).build());
                watching.detach(outer);
                assertThat(watch.next().getCursor()).isEqualTo(cursor.equals("0") ? cursor(0) : cursor);
                for (int left = 1 + random.nextInt(80); left > 0 && seen.size() < 600; left--) {
                    WatchEventsResponse next = watch.next();
                    seen.add(next.getEvent().getSubject());
                    cursor = next.getCursor();
                }
            }
        }
        arriving.join();
        assertThat(seen)
                .isEqualTo(IntStream.range(0, 600).mapToObj(i -> "job-" + i).toList());
    }

    @Test
    void aWatchStartsNowAndEndsWithThePool() {
        Iterator<WatchEventsResponse> watch = events.watchEvents(watching().build());
        assertThat(watch.next())
                .isEqualTo(WatchEventsResponse.newBuilder().setCursor(cursor(2)).build());
        change(Pool.State.DELETED, pool.getNodeCounts().toBuilder());

        assertThat(watch.next().getEvent().getNewState()).isEqualTo("DELETED");
        assertThat(watch).isExhausted();
        assertThat(list(listing())).last().extracting(Event::getNewState).isEqualTo("DELETED");
    }

    @Test
    void aCursorFromTheFutureOrFromAnotherPoolIsRefused() {
        assertThat(List.of(cursor(3), "00000000.1", "1"))
                .allSatisfy(cursor -> assertThat(reasonOf(() -> events.watchEvents(
                                        watching().setCursor(cursor).build())
                                .next()))
                        .isEqualTo(Reason.INVALID_ARGUMENT));
    }

    @Test
    void healingIsListedByDefaultAndOperationsAndReplacementsWhenAskedFor() {
        OperationChanged.Builder operation = OperationChanged.newBuilder()
                .setOperationId("op-1")
                .setState(Operation.State.RUNNING)
                .setMessage("A step.");
        probe.tell(pool.getId(), operation);
        probe.tell(
                pool.getId(),
                NodeChanged.newBuilder()
                        .setName("new")
                        .setState(Node.State.AVAILABLE)
                        .setReplacedNodeId("id-old")
                        .setReplacedNode("old"));
        probe.tell(
                pool.getId(),
                operation
                        .setOldState(Operation.State.RUNNING)
                        .setProgress(NodeProgress.newBuilder().setState(Operation.State.FAILED)));
        probe.tell(pool.getId(), operation.clearProgress().setState(Operation.State.FAILED));
        IntStream.rangeClosed(1, 9)
                .forEach(step -> probe.tell(
                        pool.getId(),
                        HealingStepped.newBuilder()
                                .setStepValue(step)
                                .setNode("old")
                                .setMessage("A step.")));

        assertThat(until(() -> list(listing()), all -> all.size() == 11))
                .filteredOn(event -> event.getType() == Event.Type.WARNING)
                .map(Event::getCause, Event::getNewState)
                .containsExactly(
                        tuple("SelfHealing", "ISOLATED"),
                        tuple("SelfHealing", "WAITING"),
                        tuple("SelfHealing", "BREAKER_TRIPPED"));
        assertThat(list(listing().addCause("OperationStatusChange")))
                .map(Event::getSubject, Event::getOldState, Event::getNewState, Event::getType)
                .containsExactly(
                        tuple("op-1", "", "RUNNING", Event.Type.NORMAL),
                        tuple("op-1", "", "", Event.Type.WARNING),
                        tuple("op-1", "RUNNING", "FAILED", Event.Type.WARNING));
        assertThat(list(listing().addCause("NodeStatusChange")))
                .map(Event::getMessage)
                .containsExactly("Node old has left the pool, replaced by new.", "Node new is AVAILABLE.");
    }

    @Test
    void aListCanGoNewestFirstAndKeepToOneSubjectOfAnyCause() {
        job(1);
        job(10);
        probe.tell(
                pool.getId(),
                JobChanged.newBuilder()
                        .setJobId("job-1")
                        .setOldState(Job.State.QUEUED)
                        .setState(Job.State.FAILED));
        until(() -> list(listing().addCause("JobStatusChange")), all -> all.size() == 3);

        assertThat(pages(listing().setNewestFirst(true))).map(Event::getCursor).containsExactly(cursor(2), cursor(1));
        assertThat(pages(listing().setSubject("job-1"))).map(Event::getNewState).containsExactly("QUEUED", "FAILED");
        assertThat(pages(listing().setSubject("job-1").setNewestFirst(true)))
                .map(Event::getNewState)
                .containsExactly("FAILED", "QUEUED");
        assertThat(pages(listing().setSubject("train").addCause("PoolStatusChange")))
                .map(Event::getCursor)
                .containsExactly(cursor(1));
    }

    @Test
    void aTokenOfTheFirstReleaseServesItsOwnListingAndNoOther() {
        String causes = "[POOL_STATUS, POOL_RESOURCES, POOL_TERM, SELF_HEALING]";
        String token = Page.of(1, "", "events", pool.getId(), "TYPE_UNSPECIFIED", causes)
                .slice(List.of(1, 2), cursor -> cursor)
                .nextPageToken();

        assertThat(list(listing().setPageToken(token))).map(Event::getCursor).containsExactly(cursor(2));
        assertThat(reasonOf(() -> list(listing().setPageToken(token).setNewestFirst(true))))
                .isEqualTo(Reason.INVALID_PAGE_TOKEN);

        String ofTrain = events.listEvents(
                        listing().setSubject("train").setPageSize(1).build())
                .getNextPageToken();
        assertThat(reasonOf(() -> list(listing().setPageToken(ofTrain).setSubject("job-1"))))
                .isEqualTo(Reason.INVALID_PAGE_TOKEN);
    }

    private List<Event> pages(ListEventsRequest.Builder request) {
        List<Event> all = new ArrayList<>();
        do {
            ListEventsResponse page = events.listEvents(request.setPageSize(1).build());
            all.addAll(page.getEventsList());
            request.setPageToken(page.getNextPageToken());
        } while (!request.getPageToken().isEmpty());
        return all;
    }

    private String cursor(int position) {
        return pool.getId().substring(0, 8) + "." + position;
    }

    private void change(Pool.State state, NodeCounts.Builder counts) {
        PoolChanged.Builder event =
                PoolChanged.newBuilder().setOldState(pool.getState()).setOldCounts(pool.getNodeCounts());
        probe.tell(
                pool.getId(),
                event.setPool(pool.setState(state).setNodeCounts(counts).setVersion(pool.getVersion() + 1)));
    }

    private void job(int number) {
        probe.tell(
                pool.getId(), JobChanged.newBuilder().setJobId("job-" + number).setState(Job.State.QUEUED));
    }

    private ListEventsRequest.Builder listing() {
        return ListEventsRequest.newBuilder().setProject(pool.getProject()).setPool("train");
    }

    private WatchEventsRequest.Builder watching() {
        return WatchEventsRequest.newBuilder().setProject(pool.getProject()).setPool("train");
    }

    private List<Event> list(ListEventsRequest.Builder request) {
        return events.listEvents(request.build()).getEventsList();
    }
}
