package io.tarn.event.history;

import static io.tarn.kit.testing.Patience.until;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Context;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.smallrye.mutiny.helpers.test.AssertSubscriber;
import io.tarn.api.v1.Event;
import io.tarn.api.v1.EventServiceGrpc;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.ListEventsRequest;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.WatchProjectEventsRequest;
import io.tarn.api.v1.WatchProjectEventsResponse;
import io.tarn.events.v1.JobChanged;
import io.tarn.events.v1.PoolChanged;
import io.tarn.kit.store.Database;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.ServiceProbe;
import io.tarn.kit.testing.TestServers;
import io.vertx.core.buffer.Buffer;
import jakarta.inject.Inject;
import java.net.URL;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class ProjectWatchesTest {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    @TestHTTPResource
    URL url;

    @Inject
    Database database;

    @Inject
    ProjectWatches watches;

    private final String project = TestServers.uniqueName("lab");
    private final Context.CancellableContext watching = Context.current().withCancellation();
    private ServiceProbe probe;
    private EventServiceGrpc.EventServiceBlockingStub events;
    private Pool train;

    @BeforeEach
    void makeAPool() {
        probe = ServiceProbe.of(url);
        events = EventServiceGrpc.newBlockingStub(probe.as(TestServers.shared().platformAdminToken()))
                .withDeadlineAfter(3, TimeUnit.MINUTES);
        train = create(project, "train");
    }

    @AfterEach
    void hangUp() {
        watching.close();
    }

    @Test
    void oldAndNewPoolsShareOneStreamFromNowOnAndNoOtherProjectsDo() {
        Iterator<WatchProjectEventsResponse> watch = watch(request());

        create(project + "-other", "foreign");
        Pool later = create(project, "later");
        assertThat(next(watch)).isEqualTo("later: Pool later is CREATING.");
        change(train, Pool.State.DELETED);
        assertThat(next(watch)).isEqualTo("train: Pool train went from CREATING to DELETED.");
        change(later, Pool.State.RUNNING);
        assertThat(next(watch)).isEqualTo("later: Pool later went from CREATING to RUNNING.");
    }

    @Test
    void typeAndCauseFilterAndAFactHeardBeforeItsPoolWaitsForIt() {
        Iterator<WatchProjectEventsResponse> watch =
                watch(request().addCause("JobStatusChange").setType(Event.Type.WARNING));
        Pool unheardOf = pool(project, "late");

        job(unheardOf, "1", Job.State.QUEUED);
        job(unheardOf, "2", Job.State.FAILED);
        until(() -> lastCursor(unheardOf), found -> found.equals(List.of(2L)));
        change(unheardOf, Pool.State.ABNORMAL);

        assertThat(next(watch)).isEqualTo("late: Job 2 is FAILED.");
    }

    @Test
    void aReaderWhoPausesIsReadNothingAheadAndThenMissesNothing() {
        AssertSubscriber<WatchProjectEventsResponse> reader = watches.watch(
                        request().addCause("JobStatusChange").build())
                .subscribe()
                .withSubscriber(AssertSubscriber.create(1))
                .awaitItems(1, PATIENCE);
        storeAsAnotherReplicaWould(1_200, "stale");
        reader.request(1).awaitItems(2, PATIENCE);

        // What the reader is given shows which rows had been read by now.
        execute("update pool_event set body = $2 where pool_id = $1", train.getId(), body("fresh"));
        reader.request(Long.MAX_VALUE).awaitItems(1_201, PATIENCE).cancel();

        List<Event> read = reader.getItems().stream()
                .skip(1)
                .map(WatchProjectEventsResponse::getEvent)
                .toList();
        assertThat(read.subList(500, 1_200)).map(Event::getMessage).containsOnly("fresh");
        assertThat(read)
                .map(Event::getCursor)
                .isEqualTo(IntStream.rangeClosed(2, 1_201)
                        .mapToObj(cursor -> Cursors.of(train.getId(), cursor))
                        .toList());
    }

    @Test
    void anotherReplicasEventArrivesWithNoSignal() {
        Iterator<WatchProjectEventsResponse> watch = watch(request().addCause("JobStatusChange"));

        for (String message : List.of("first", "second")) {
            storeAsAnotherReplicaWould(1, message);
            assertThat(next(watch)).isEqualTo("train: " + message);
        }
    }

    @Test
    void anOutsiderAndAnUnknownCauseAreRefused() {
        assertThat(reasonOf(() -> watch(request().addCause("Gossip")))).isEqualTo(Reason.INVALID_ARGUMENT);

        events = EventServiceGrpc.newBlockingStub(
                probe.as(TestServers.shared().token(project + "-ann", project + "-other", "owner")));
        assertThat(reasonOf(() -> watch(request()))).isEqualTo(Reason.NOT_FOUND);
    }

    private WatchProjectEventsRequest.Builder request() {
        return WatchProjectEventsRequest.newBuilder().setProject(project);
    }

    private Iterator<WatchProjectEventsResponse> watch(WatchProjectEventsRequest.Builder request) {
        Context outer = watching.attach();
        Iterator<WatchProjectEventsResponse> watch = events.watchProjectEvents(request.build());
        watching.detach(outer);
        assertThat(watch.next()).isEqualTo(WatchProjectEventsResponse.getDefaultInstance());
        return watch;
    }

    private static String next(Iterator<WatchProjectEventsResponse> watch) {
        WatchProjectEventsResponse next = watch.next();
        return next.getPool() + ": " + next.getEvent().getMessage();
    }

    private static Pool pool(String owner, String name) {
        return Pool.newBuilder()
                .setId(UUID.randomUUID().toString())
                .setProject(owner)
                .setName(name)
                .build();
    }

    private Pool create(String owner, String name) {
        Pool pool = change(pool(owner, name), Pool.State.CREATING);
        ListEventsRequest listing =
                ListEventsRequest.newBuilder().setProject(owner).setPool(name).build();
        until(() -> events.listEvents(listing), page -> page.getEventsCount() == 1);
        return pool;
    }

    private Pool change(Pool pool, Pool.State state) {
        Pool changed = pool.toBuilder()
                .setState(state)
                .setVersion(pool.getVersion() + 1)
                .build();
        probe.tell(
                pool.getId(),
                PoolChanged.newBuilder().setOldState(pool.getState()).setPool(changed));
        return changed;
    }

    private void job(Pool pool, String id, Job.State state) {
        probe.tell(pool.getId(), JobChanged.newBuilder().setJobId(id).setState(state));
    }

    private void storeAsAnotherReplicaWould(long count, String message) {
        execute("""
                with grown as (update history set last_cursor = last_cursor + $2 where pool_id = $1 returning last_cursor)
                insert into pool_event (pool_id, cursor, cause, type, time, body)
                select $1, generate_series(last_cursor - $2 + 1, last_cursor), 'JobStatusChange', 'NORMAL', now(), $3
                from grown""", train.getId(), count, body(message));
    }

    private static Buffer body(String message) {
        return Buffer.buffer(Event.newBuilder().setMessage(message).build().toByteArray());
    }

    private List<Object> lastCursor(Pool pool) {
        return database
                .transact(transaction ->
                        transaction.select("select last_cursor from history where pool_id = $1", pool.getId()))
                .await()
                .atMost(PATIENCE)
                .stream()
                .map(row -> row[0])
                .toList();
    }

    private void execute(String sql, Object... parameters) {
        database.transact(transaction -> transaction.execute(sql, parameters))
                .await()
                .atMost(PATIENCE);
    }
}
