package io.tarn.job;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.Message;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.FieldMaskUtil;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.AuditRecord;
import io.tarn.api.v1.AuditRecorded;
import io.tarn.api.v1.ConditionCounts;
import io.tarn.api.v1.CreateQueueRequest;
import io.tarn.api.v1.CreateReservationRequest;
import io.tarn.api.v1.DeleteQueueRequest;
import io.tarn.api.v1.DeleteReservationRequest;
import io.tarn.api.v1.GetQueueRequest;
import io.tarn.api.v1.GetReservationRequest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.ListQueueNodesRequest;
import io.tarn.api.v1.ListQueueNodesResponse;
import io.tarn.api.v1.ListQueuesRequest;
import io.tarn.api.v1.ListQueuesResponse;
import io.tarn.api.v1.ListReservationsRequest;
import io.tarn.api.v1.ListReservationsResponse;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.Queue;
import io.tarn.api.v1.QueueLimit;
import io.tarn.api.v1.QueueServiceGrpc;
import io.tarn.api.v1.QueueSettings;
import io.tarn.api.v1.QueueUse;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.Reservation;
import io.tarn.api.v1.ReservationServiceGrpc;
import io.tarn.api.v1.UpdateQueueRequest;
import io.tarn.contracts.Headers;
import io.tarn.events.v1.RunEnded;
import io.tarn.events.v1.SchedulingChanged;
import io.tarn.kit.rules.Times;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.ServiceProbe;
import io.tarn.kit.testing.TestClock;
import io.tarn.kit.testing.TestServers;
import jakarta.inject.Inject;
import java.net.URL;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class QueuesAndReservationsTest {
    @TestHTTPResource
    URL url;

    @Inject
    TestClock clock;

    private FakePool pool;
    private QueueServiceGrpc.QueueServiceBlockingStub queues;
    private ReservationServiceGrpc.ReservationServiceBlockingStub reservations;

    @BeforeEach
    void makeAPoolOfTwoNodes() {
        pool = new FakePool(url);
        queues = QueueServiceGrpc.newBlockingStub(pool.jobs.getChannel());
        reservations = ReservationServiceGrpc.newBlockingStub(pool.jobs.getChannel());
        pool.node("b", Node.State.AVAILABLE);
        until(() -> queue("default"), all -> all.getConditionCounts().getIdle() == 2);
    }

    @AfterEach
    void resetTheClock() {
        clock.reset();
    }

    @Test
    void aQueueHoldsItsJobsToItsNodesAndLimitsUntilThoseChange() {
        create(
                "fast",
                QueueSettings.newBuilder()
                        .addNodes("b")
                        .setDedicated(true)
                        .setLimit(QueueLimit.newBuilder().setJobs(1).setCpu("2"))
                        .setMaxTimeLimit(Durations.fromHours(1)));
        Job first = pool.jobs.submitJob(pool.job().setQueue("fast").build());
        Job second = pool.jobs.submitJob(pool.job().setQueue("fast").build());

        assertThat(first.getNodesList()).containsExactly("b");
        assertThat(first.getTimeLimit()).isEqualTo(Durations.fromHours(1));
        assertThat(pool.get(second).getWaitCause()).isEqualTo(Job.WaitCause.QUEUE_LIMIT);
        assertThat(queue("fast").getUsersList())
                .map(
                        QueueUse::getQueuedJobs,
                        QueueUse::getRunningJobs,
                        use -> use.getHeld().getCpu())
                .containsExactly(tuple(1, 1, "1"));
        assertThat(queue("fast").getConditionCounts())
                .isEqualTo(counts().setFree(1).build());
        assertThat(queue("default").getConditionCounts())
                .isEqualTo(counts().setIdle(1).build());
        assertThat(reasonOf(() -> pool.jobs.submitJob(pool.job()
                        .setQueue("fast")
                        .setTimeLimit(Durations.fromHours(2))
                        .build())))
                .isEqualTo(Reason.OVER_QUEUE_LIMIT);

        Queue freed = queues.updateQueue(about(UpdateQueueRequest.newBuilder())
                .setQueue("fast")
                .setUpdateMask(FieldMaskUtil.fromString("limit.jobs"))
                .build());

        assertThat(freed.getConditionCounts()).isEqualTo(counts().setInUse(1).build());
        assertThat(pool.get(second).getState()).isEqualTo(Job.State.STARTING);
    }

    @Test
    void aQueuesNodesAreThoseThatItCounts() {
        pool.node("c", Node.State.ABNORMAL);
        pool.node("d", Node.State.AVAILABLE);
        until(() -> queue("default"), all -> all.getConditionCounts().getIdle() == 3);
        create("fast", QueueSettings.newBuilder().addNodes("b").setDedicated(true));
        pool.jobs.submitJob(pool.job().addAskedNodes("d").build());

        assertThat(queue("default").getConditionCounts())
                .isEqualTo(counts().setIdle(1).setAttention(1).setFree(1).build());
        assertThat(pages(nodesOf("default"))).containsExactly("a", "c", "d");
        assertThat(pages(nodesOf("default").addCondition(Node.Condition.IDLE))).containsExactly("a");
        assertThat(pages(nodesOf("default").addCondition(Node.Condition.FREE).addCondition(Node.Condition.ATTENTION)))
                .containsExactly("c", "d");
        assertThat(pages(nodesOf("default").setName("C"))).containsExactly("c");
        assertThat(pages(nodesOf("fast"))).containsExactly("b");
        assertThat(reasonOf(() -> pages(nodesOf("absent")))).isEqualTo(Reason.NOT_FOUND);

        String token = queues.listQueueNodes(nodesOf("default").build()).getNextPageToken();
        assertThat(reasonOf(() -> pages(nodesOf("fast").setPageToken(token)))).isEqualTo(Reason.INVALID_PAGE_TOKEN);
    }

    @Test
    void onlyAQueueWithNoUnfinishedJobsCanBeDeleted() {
        // Not refused: the command asks every pool of a project for a queue that only some have.
        assertThat(pool.list(pool.listing().setQueue("old"))).isEmpty();
        create("old", QueueSettings.newBuilder());
        Job job = pool.jobs.submitJob(pool.job().setQueue("old").build());
        assertThat(reasonOf(() -> delete("old"))).isEqualTo(Reason.QUEUE_IN_USE);
        assertThat(reasonOf(() -> delete("default"))).isEqualTo(Reason.QUEUE_IN_USE);
        clock.skip(Duration.ofMinutes(1));
        assertThat(queue("old").getUse().getRecentShare()).isPositive();
        pool.probe.tell(pool.id, pool.ended(job, 1, RunEnded.Cause.EXITED));
        pool.await(job, Job.State.SUCCEEDED);

        delete("old");

        assertThat(pool.list(pool.listing().setQueue("old"))).map(Job::getId).containsExactly(job.getId());
        assertThat(pool.list(pool.listing().setQueue("old").addState(Job.State.QUEUED)))
                .isEmpty();
        assertThat(reasonOf(() -> queue("old"))).isEqualTo(Reason.NOT_FOUND);
        assertThat(reasonOf(() -> pool.jobs.submitJob(pool.job().setQueue("old").build())))
                .isEqualTo(Reason.UNKNOWN_QUEUE);
    }

    @Test
    void aChangeThatIsRepeatedWithItsKeyIsMadeRecordedAndToldOnce() {
        queues = QueueServiceGrpc.newBlockingStub(
                ServiceProbe.with(pool.jobs.getChannel(), Headers.IDEMPOTENCY_KEY, "once"));
        assertThat(reasonOf(() -> create("fast", QueueSettings.newBuilder().addNodes("z"))))
                .isEqualTo(Reason.UNKNOWN_NODE);

        assertThat(create("fast", QueueSettings.newBuilder())).isEqualTo(create("fast", QueueSettings.newBuilder()));
        delete("fast");

        eventually(() -> assertThat(pool.probe.heard(pool.id, SchedulingChanged.getDefaultInstance()))
                .map(change -> change.getMessage().replaceAll(" by .*", ""))
                .containsExactly("Queue fast was created", "Queue fast was deleted"));
        eventually(() -> assertThat(pool.probe.heard(pool.project, AuditRecorded.getDefaultInstance()))
                .flatMap(AuditRecorded::getRecordsList)
                .map(AuditRecord::getMethod, AuditRecord::getTarget)
                .containsExactly(tuple("CreateQueue", "fast"), tuple("DeleteQueue", "fast")));
    }

    @Test
    void aPoolHasAHundredQueuesAtMostWhichAreListedByName() {
        IntStream.range(1, 100).forEach(number -> create("q%02d".formatted(number), QueueSettings.newBuilder()));
        ListQueuesRequest.Builder listing =
                about(ListQueuesRequest.newBuilder()).setPageSize(98);

        ListQueuesResponse first = queues.listQueues(listing.build());
        ListQueuesResponse second =
                queues.listQueues(listing.setPageToken(first.getNextPageToken()).build());

        assertThat(first.getQueuesList()).map(Queue::getName).hasSize(98).startsWith("default", "q01");
        assertThat(second.getQueuesList()).map(Queue::getName).containsExactly("q98", "q99");
        assertThat(second.getNextPageToken()).isEmpty();
        assertThat(reasonOf(() -> create("more", QueueSettings.newBuilder()))).isEqualTo(Reason.LIMIT_EXCEEDED);
        assertThat(reasonOf(() -> create("default", QueueSettings.newBuilder())))
                .isEqualTo(Reason.ALREADY_EXISTS);
    }

    @Test
    void aReservationTakesTheFreeNodeAndKeepsOthersOffItUntilItIsDeleted() {
        Job running = pool.jobs.submitJob(pool.job().addAskedNodes("a").build());

        Reservation chosen = reserve(maintenance("first", 0, 10).setNodeCount(1));
        Reservation named = reserve(maintenance("second", 5, 10).addNodes("a"));
        Job waiting = pool.submit("1");

        assertThat(List.of(chosen, named))
                .map(
                        each -> each.getNodes(0),
                        Reservation::getActive,
                        each -> List.copyOf(each.getOverlappingJobsList()))
                .containsExactly(tuple("b", true, List.of()), tuple("a", false, List.of(running.getId())));
        assertThat(pool.get(waiting).getWaitCause()).isEqualTo(Job.WaitCause.RESERVATION);
        assertThat(reasonOf(() -> reserve(maintenance("third", 9, 20).setAllNodes(true))))
                .isEqualTo(Reason.RESERVATION_OVERLAPS);
        assertThat(reasonOf(() -> reserve(maintenance("third", 30, 40).setNodeCount(3))))
                .isEqualTo(Reason.INVALID_ARGUMENT);

        reservations.deleteReservation(about(DeleteReservationRequest.newBuilder())
                .setReservation("first")
                .build());

        assertThat(pool.get(waiting).getNodesList()).containsExactly("b");
    }

    @Test
    void reservationsAreListedByStartAndOneThatHasEndedFreesItsName() {
        reserve(maintenance("late", 3, 4).setAllNodes(true));
        reserve(maintenance("soon", 0, 1).setAllNodes(true));
        ListReservationsRequest.Builder listing =
                about(ListReservationsRequest.newBuilder()).setPageSize(1);
        ListReservationsResponse first = reservations.listReservations(listing.build());
        assertThat(first.getReservationsList()).map(Reservation::getName).containsExactly("soon");
        assertThat(reservations
                        .listReservations(
                                listing.setPageToken(first.getNextPageToken()).build())
                        .getReservationsList())
                .map(Reservation::getName)
                .containsExactly("late");

        clock.skip(Duration.ofMinutes(1));

        assertThat(reasonOf(() -> reservation("soon"))).isEqualTo(Reason.NOT_FOUND);
        assertThat(reserve(maintenance("soon", 0, 1).addNodes("b")).getNodesList())
                .containsExactly("b");
    }

    @Test
    void aReplacementTakesItsNodesPlace() {
        create("fast", QueueSettings.newBuilder().addNodes("b"));
        reserve(maintenance("later", 60, 70).setAllNodes(true));

        pool.probe.tell(
                pool.id,
                pool.nodeEvent("c", Node.State.AVAILABLE, 2)
                        .setReplacedNodeId(pool.id + "b")
                        .setReplacedNode("b"));

        eventually(() -> assertThat(reservation("later").getNodesList()).containsExactly("a", "c"));
        assertThat(queue("fast").getSettings().getNodesList()).containsExactly("c");
        assertThat(queue("fast").getConditionCounts().getIdle()).isEqualTo(1);
    }

    @Test
    void neitherAMemberNorAPoolThatIsBeingDeletedGetsAChange() {
        var member = QueueServiceGrpc.newBlockingStub(
                pool.as(TestServers.shared().token(pool.project + "-ann", pool.project, "member")));
        assertThat(reasonOf(() -> member.createQueue(
                        about(CreateQueueRequest.newBuilder()).setName("mine").build())))
                .isEqualTo(Reason.PERMISSION_DENIED);

        pool.describe(Pool.State.DELETING, 2);

        eventually(() -> assertThat(reasonOf(() -> delete("default"))).isEqualTo(Reason.POOL_DELETING));
    }

    private <B extends Message.Builder> B about(B request) {
        var fields = request.getDescriptorForType();
        request.setField(fields.findFieldByName("project"), pool.project)
                .setField(fields.findFieldByName("pool"), "train");
        return request;
    }

    private ConditionCounts.Builder counts() {
        return about(ConditionCounts.newBuilder());
    }

    private Queue create(String name, QueueSettings.Builder settings) {
        return queues.createQueue(about(CreateQueueRequest.newBuilder())
                .setName(name)
                .setSettings(settings)
                .build());
    }

    private Queue queue(String name) {
        return queues.getQueue(
                about(GetQueueRequest.newBuilder()).setQueue(name).build());
    }

    private ListQueueNodesRequest.Builder nodesOf(String queue) {
        return about(ListQueueNodesRequest.newBuilder()).setQueue(queue).setPageSize(1);
    }

    private List<String> pages(ListQueueNodesRequest.Builder request) {
        List<String> names = new ArrayList<>();
        do {
            ListQueueNodesResponse page = queues.listQueueNodes(request.build());
            names.addAll(page.getNodesList());
            request.setPageToken(page.getNextPageToken());
        } while (!request.getPageToken().isEmpty());
        return names;
    }

    private Queue delete(String name) {
        return queues.deleteQueue(
                about(DeleteQueueRequest.newBuilder()).setQueue(name).build());
    }

    private CreateReservationRequest.Builder maintenance(String name, int fromMinute, int toMinute) {
        return about(CreateReservationRequest.newBuilder())
                .setName(name)
                .setMaintenance(true)
                .setStartTime(Times.toProto(clock.instant().plus(Duration.ofMinutes(fromMinute))))
                .setEndTime(Times.toProto(clock.instant().plus(Duration.ofMinutes(toMinute))));
    }

    private Reservation reserve(CreateReservationRequest.Builder request) {
        return reservations.createReservation(request.build());
    }

    private Reservation reservation(String name) {
        return reservations.getReservation(
                about(GetReservationRequest.newBuilder()).setReservation(name).build());
    }
}
