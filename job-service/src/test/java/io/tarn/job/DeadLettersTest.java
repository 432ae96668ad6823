package io.tarn.job;

import static io.tarn.kit.testing.Patience.until;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.DeadLetter;
import io.tarn.api.v1.DiscardDeadLetterRequest;
import io.tarn.api.v1.GetDeadLetterRequest;
import io.tarn.api.v1.GetServiceReportRequest;
import io.tarn.api.v1.InstallationServiceGrpc;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.ListDeadLettersRequest;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.ReplayDeadLetterRequest;
import io.tarn.api.v1.ServiceReport;
import io.tarn.events.v1.RunEnded;
import io.tarn.kit.api.Trace;
import io.tarn.kit.events.Event;
import io.tarn.kit.store.Database;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.TestClock;
import jakarta.inject.Inject;
import java.net.URL;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The kit's dead letters and reports, in a real service. */
@QuarkusTest
@QuarkusTestResource(RealServers.class)
class DeadLettersTest {
    @TestHTTPResource
    URL url;

    @Inject
    TestClock clock;

    @Inject
    Database database;

    private FakePool pool;
    private InstallationServiceGrpc.InstallationServiceBlockingStub installation;
    private Job job;
    private ProducerRecord<String, byte[]> end;
    private DeadLetter letter;

    @BeforeEach
    void damageTheEndOfARun() {
        pool = new FakePool(url);
        installation = InstallationServiceGrpc.newBlockingStub(pool.jobs.getChannel());
        job = pool.submit("1");
        end = pool.probe.toRecord(
                Event.of(pool.id, pool.ended(job, 1, RunEnded.Cause.EXITED).build(), Trace.start(), Instant.now()));
        pool.probe.send(new ProducerRecord<>(end.topic(), null, pool.id, "{not\0json".getBytes(UTF_8), end.headers()));
        letter = until(this::waiting, letters -> !letters.isEmpty()).get(0);
    }

    @AfterEach
    void resetTheClock() {
        clock.reset();
    }

    @Test
    void oneIsReplayedOnceItIsMendedAndNothingIsSentAgain() {
        assertThat(letter.getHeadersMap()).containsEntry("ce_type", "tarn.events.v1.RunEnded");
        assertThat(letter.getData()).isEmpty();
        assertThat(installation
                        .getDeadLetter(GetDeadLetterRequest.newBuilder()
                                .setDeadLetter(letter.getId())
                                .build())
                        .getData()
                        .toStringUtf8())
                .isEqualTo("{not\0json");
        assertThat(report().getDeadLetters()).isPositive();
        assertThat(reasonOf(
                        () -> installation.replayDeadLetter(mended().clearData().build())))
                .isEqualTo(Reason.DEAD_LETTER_UNREADABLE);

        assertThat(installation.replayDeadLetter(mended().build()).getState()).isEqualTo(DeadLetter.State.REPLAYED);

        assertThat(pool.get(job).getState()).isEqualTo(Job.State.SUCCEEDED);
        assertThat(waiting()).isEmpty();
        assertThat(installation.replayDeadLetter(mended().build()).getState()).isEqualTo(DeadLetter.State.REPLAYED);
        assertThat(pool.probe.records("tarn.runs.v1", pool.id)).hasSize(1);
    }

    @Test
    void oneThatALaterEventHasOvertakenNeedsForce() {
        pool.node("b", Node.State.AVAILABLE);
        pool.addNode("c");
        assertThat(waiting()).as("another topic has no order with it").noneMatch(DeadLetter::getOvertaken);
        pool.settle();

        assertThat(waiting()).singleElement().matches(DeadLetter::getOvertaken);
        assertThat(reasonOf(() -> installation.replayDeadLetter(mended().build())))
                .isEqualTo(Reason.DEAD_LETTER_OVERTAKEN);
        assertThat(pool.get(job).getState()).isEqualTo(Job.State.STARTING);
        installation.replayDeadLetter(mended().setForce(true).build());
        assertThat(pool.get(job).getState()).isEqualTo(Job.State.SUCCEEDED);
    }

    @Test
    void anEventThatHasBeenAppliedSinceIsNotAppliedAgain() {
        pool.probe.send(new ProducerRecord<>(end.topic(), null, pool.id, "{}".getBytes(UTF_8), end.headers()));
        pool.settle();

        installation.replayDeadLetter(mended().setForce(true).build());

        assertThat(pool.get(job).getState()).isEqualTo(Job.State.STARTING);
    }

    @Test
    void oneThatIsDiscardedStaysSo() {
        installation.discardDeadLetter(DiscardDeadLetterRequest.newBuilder()
                .setDeadLetter(letter.getId())
                .build());

        assertThat(waiting()).isEmpty();
        assertThat(installation.replayDeadLetter(mended().build()).getState()).isEqualTo(DeadLetter.State.DISCARDED);
        assertThat(pool.get(job).getState()).isEqualTo(Job.State.STARTING);
    }

    @Test
    void theReportShowsAnInboxThatIsStuckAndAClockThatIsWrong() {
        sql("alter table job add constraint held_up check (id <> '" + job.getId() + "' or end_time is null) not valid");
        try {
            pool.exit(job, 1, 0);
            assertThat(until(this::report, ServiceReport::getInboxStuck).getLagRecords())
                    .isPositive();
            clock.skip(Duration.ofSeconds(70));

            ServiceReport later = report();
            assertThat(later.getOverdueRecords()).isPositive();
            assertThat(later.getDatabaseSkew().getSeconds()).isLessThanOrEqualTo(-69);
        } finally {
            sql("alter table job drop constraint held_up");
        }
        pool.await(job, Job.State.SUCCEEDED);
        until(this::report, caughtUp -> caughtUp.getLagRecords() == 0 && caughtUp.getOverdueRecords() == 0);
    }

    @Test
    void theReportShowsEventsThatCannotLeaveTheOutbox() {
        until(this::report, empty -> empty.getOutboxEvents() == 0);
        sql("insert into outbox (id, topic, key, type, time, trace, data)"
                + " values ('stuck', 'not a topic', 'k', 't', now() - interval '5 minutes', '', '')");
        try {
            ServiceReport report = report();

            assertThat(report.getOutboxEvents()).isEqualTo(1);
            assertThat(report.getOutboxAge().getSeconds()).isGreaterThanOrEqualTo(299);
        } finally {
            sql("delete from outbox where id = 'stuck'");
        }
    }

    private ReplayDeadLetterRequest.Builder mended() {
        return ReplayDeadLetterRequest.newBuilder()
                .setDeadLetter(letter.getId())
                .setData(ByteString.copyFrom(end.value()));
    }

    private List<DeadLetter> waiting() {
        return installation.listDeadLetters(ListDeadLettersRequest.getDefaultInstance()).getDeadLettersList().stream()
                .filter(each -> each.getKey().equals(pool.id))
                .toList();
    }

    private ServiceReport report() {
        return installation.getServiceReport(GetServiceReportRequest.getDefaultInstance());
    }

    private void sql(String statement) {
        database.transact(transaction -> transaction.execute(statement)).await().indefinitely();
    }
}
