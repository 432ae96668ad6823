package io.tarn.event;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.EventServiceGrpc;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.ListEventsRequest;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.WatchEventsRequest;
import io.tarn.api.v1.WatchEventsResponse;
import io.tarn.events.v1.JobChanged;
import io.tarn.events.v1.PoolChanged;
import io.tarn.kit.api.Trace;
import io.tarn.kit.events.Event;
import io.tarn.kit.restore.AfterRestore;
import io.tarn.kit.restore.Restore;
import io.tarn.kit.restore.Restores;
import io.tarn.kit.store.Chores;
import io.tarn.kit.store.Database;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.ServiceProbe;
import io.tarn.kit.testing.TestClock;
import io.tarn.kit.testing.TestServers;
import jakarta.inject.Inject;
import java.net.URL;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class OldEventsTest {
    private static final String CAUSE = "JobStatusChange";

    @TestHTTPResource
    URL url;

    @Inject
    Chores chores;

    @Inject
    TestClock clock;

    @Inject
    Restores restores;

    @Inject
    AfterRestore afterRestore;

    @Inject
    Database database;

    private final Pool.Builder pool = Pool.newBuilder()
            .setId(UUID.randomUUID().toString())
            .setProject(TestServers.uniqueName("lab"))
            .setName("train")
            .setState(Pool.State.CREATING)
            .setVersion(1);
    private ServiceProbe probe;
    private EventServiceGrpc.EventServiceBlockingStub events;

    @BeforeEach
    void makeAnOldPool() {
        probe = ServiceProbe.of(url);
        events = EventServiceGrpc.newBlockingStub(probe.as(TestServers.shared().platformAdminToken()))
                .withDeadlineAfter(3, TimeUnit.MINUTES);
        tell(PoolChanged.newBuilder().setPool(pool).build(), 500);
        eventually(() -> assertThat(
                        events.listEvents(listing().clearCause().build()).getEventsList())
                .isNotEmpty());
    }

    @Test
    void aHistoryLosesItsBeginningAndGetsNoGap() {
        jobs(366, 366, 364, 366, 0);
        prune();

        assertThat(subjects(listing())).containsExactly("job-2", "job-3", "job-4");
        assertThat(subjects(listing().setNewestFirst(true))).containsExactly("job-4", "job-3", "job-2");
        Iterator<WatchEventsResponse> watch = watch("0");
        assertThat(watch.next().hasEvent()).isFalse();
        assertThat(watch.next().getEvent().getSubject()).isEqualTo("job-2");
    }

    @Test
    void aCursorOrATokenIsRefusedOnlyIfWhatFollowsItHasGone() {
        jobs(366, 366, 0);
        var before = events.listEvents(listing().build()).getEventsList();
        ListEventsRequest.Builder afterFirst = following(listing(), 1);
        ListEventsRequest.Builder afterSecond = following(listing(), 2);
        ListEventsRequest.Builder backFromThird = following(listing().setNewestFirst(true), 1);
        prune();

        assertThat(reasonOf(() -> watch(before.get(0).getCursor()).next())).isEqualTo(Reason.EVENTS_EXPIRED);
        assertThat(reasonOf(() -> subjects(afterFirst))).isEqualTo(Reason.EVENTS_EXPIRED);
        assertThat(reasonOf(() -> subjects(backFromThird))).isEqualTo(Reason.EVENTS_EXPIRED);
        assertThat(subjects(afterSecond)).containsExactly("job-2");
        Iterator<WatchEventsResponse> watch = watch(before.get(1).getCursor());
        watch.next();
        assertThat(watch.next().getEvent()).isEqualTo(before.get(2));
    }

    @Test
    void cursorsGoOnAfterALongHistoryHasGoneWhole() {
        jobs(IntStream.generate(() -> 400).limit(1_100).toArray());
        String last = watch("").next().getCursor();
        prune();
        assertThat(subjects(listing())).isEmpty();

        Iterator<WatchEventsResponse> watch = watch("0");
        assertThat(watch.next().getCursor()).isEqualTo(last);
        jobs(0);
        assertThat(position(watch.next().getCursor())).isEqualTo(position(last) + 1);
    }

    @Test
    void aCursorFromAfterTheBackupLeadsOnToAllThatFollowsTheRestoreAndOldEventsStillGo() {
        jobs(400);
        String last = watch("").next().getCursor();
        String lost = last.substring(0, last.indexOf('.') + 1) + (position(last) + 1_000);
        restores.apply(new Restore(clock.instant()), afterRestore);
        try {
            Iterator<WatchEventsResponse> watch = watch(lost);
            watch.next();
            prune();
            jobs(400, 0);

            WatchEventsResponse next = watch.next();
            assertThat(next.getEvent().getSubject()).isEqualTo("job-0");
            assertThat(position(next.getCursor())).isGreaterThan(position(lost));
            prune();
            assertThat(subjects(listing())).containsExactly("job-1");
        } finally {
            database.transact(transaction -> transaction.execute("delete from restore"))
                    .await()
                    .indefinitely();
        }
    }

    private static long position(String cursor) {
        return Long.parseLong(cursor.substring(cursor.indexOf('.') + 1));
    }

    private void prune() {
        chores.pruneAll().await().atMost(Duration.ofMinutes(3));
    }

    private void jobs(int... daysAgo) {
        for (int job = 0; job < daysAgo.length; job++) {
            tell(
                    JobChanged.newBuilder()
                            .setJobId("job-" + job)
                            .setState(Job.State.QUEUED)
                            .build(),
                    daysAgo[job]);
        }
        eventually(() -> assertThat(subjects(listing().setSubject("job-" + (daysAgo.length - 1))))
                .isNotEmpty());
    }

    private void tell(Message fact, int daysAgo) {
        probe.tell(Event.of(pool.getId(), fact, Trace.start(), clock.instant().minus(Duration.ofDays(daysAgo))));
    }

    private ListEventsRequest.Builder listing() {
        return ListEventsRequest.newBuilder()
                .setProject(pool.getProject())
                .setPool("train")
                .addCause(CAUSE);
    }

    private ListEventsRequest.Builder following(ListEventsRequest.Builder listing, int firstPage) {
        return listing.setPageToken(
                events.listEvents(listing.setPageSize(firstPage).build()).getNextPageToken());
    }

    private List<String> subjects(ListEventsRequest.Builder listing) {
        return events.listEvents(listing.build()).getEventsList().stream()
                .map(event -> event.getSubject())
                .toList();
    }

    private Iterator<WatchEventsResponse> watch(String cursor) {
        return events.watchEvents(WatchEventsRequest.newBuilder()
                .setProject(pool.getProject())
                .setPool("train")
                .addCause(CAUSE)
                .setCursor(cursor)
                .build());
    }
}
