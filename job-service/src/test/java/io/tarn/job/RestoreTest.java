package io.tarn.job;

import static io.tarn.kit.testing.Patience.until;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.http.TestHTTPResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.LogPiece;
import io.tarn.api.v1.ReadJobLogRequest;
import io.tarn.api.v1.Reason;
import io.tarn.events.v1.LogWritten;
import io.tarn.events.v1.RunEnded;
import io.tarn.kit.restore.AfterRestore;
import io.tarn.kit.restore.Restore;
import io.tarn.kit.restore.Restores;
import io.tarn.kit.testing.RealServers;
import jakarta.inject.Inject;
import java.net.URL;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class RestoreTest {
    @TestHTTPResource
    URL url;

    @Inject
    Restores restores;

    @Inject
    AfterRestore step;

    @Test
    void aJobThatWasUnfinishedRepeatsNoRunIdAndNoLogCursor() {
        FakePool pool = new FakePool(url);
        Job running = pool.submit("2");
        Job queued = pool.submit("2");
        pool.probe.tell(
                pool.id,
                LogWritten.newBuilder().setJobId(running.getId()).setRun(1).setData(ByteString.copyFromUtf8("hi")));
        String oldCursor = until(() -> log(pool, running, ""), pieces -> !pieces.isEmpty())
                .get(0)
                .getCursor();

        Restore restore = new Restore(Instant.now());
        restores.apply(restore, step);

        assertThat(reasonOf(() -> log(pool, running, oldCursor))).isEqualTo(Reason.INVALID_ARGUMENT);
        assertThat(log(pool, running, log(pool, running, "").get(0).getCursor()))
                .isEmpty();
        pool.exit(running, 1, 0);
        pool.await(running, Job.State.SUCCEEDED);
        String run = pool.assigned(queued, 1).get(0).getSpec().getRunId();
        assertThat(run).isEqualTo(queued.getId() + "-1-r" + restore.mark());
        pool.probe.tell(pool.id, pool.ended(queued, 1, RunEnded.Cause.EXITED).setExitCode(9));
        pool.probe.tell(pool.id, pool.ended(queued, 1, RunEnded.Cause.EXITED).setRunId(run));
        assertThat(pool.await(queued, Job.State.SUCCEEDED).getRuns()).isEqualTo(1);
        Job later = pool.submit("2");
        assertThat(pool.list(pool.listing()))
                .map(Job::getId)
                .containsExactly(later.getId(), queued.getId(), running.getId());
    }

    private static List<LogPiece> log(FakePool pool, Job job, String cursor) {
        List<LogPiece> pieces = new ArrayList<>();
        pool.jobs
                .readJobLog(ReadJobLogRequest.newBuilder()
                        .setProject(pool.project)
                        .setPool("train")
                        .setJob(job.getId())
                        .setCursor(cursor)
                        .build())
                .forEachRemaining(pieces::add);
        return pieces;
    }
}
