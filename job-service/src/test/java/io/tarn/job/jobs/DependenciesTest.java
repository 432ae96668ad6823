package io.tarn.job.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobDependency;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DependenciesTest {
    private final Dependencies dependencies = new Dependencies();

    @ParameterizedTest
    @CsvSource({
        "SUCCESS, true, false, met",
        "SUCCESS, true, true, never",
        "SUCCESS, false, true, never",
        "SUCCESS, false, false, waits",
        "FAILURE, true, false, never",
        "FAILURE, true, true, met",
        "FAILURE, false, true, waits",
        "ANY, true, false, met",
        "ANY, true, true, met",
        "ANY, false, true, waits"
    })
    void aTargetsProgressDecides(JobDependency.After after, boolean ended, boolean flawed, String verdict) {
        dependencies.add("waiter", List.of(on("target", after)));
        dependencies.update("target", new Progress(ended, flawed));

        assertThat(dependencies.hasDue()).isEqualTo(!verdict.equals("waits"));
        assertThat(dependencies.take("waiter").isPresent()).isEqualTo(verdict.equals("never"));
        assertThat(dependencies.unmet("waiter").isEmpty()).isEqualTo(verdict.equals("met"));
    }

    @Test
    void oneThatIsForgottenLeavesNothingBehind() {
        dependencies.add("waiter", List.of(on("a", JobDependency.After.SUCCESS), on("b", JobDependency.After.ANY)));
        dependencies.update("a", new Progress(false, true));

        assertThat(dependencies.forget("waiter")).isTrue();
        assertThat(dependencies.hasDue()).isFalse();
        assertThat(dependencies.targets()).isEmpty();
    }

    @Test
    void aReasonNamesTheFirstFew() {
        List<JobDependency> unmet = List.of(
                on("a", JobDependency.After.SUCCESS),
                on("b", JobDependency.After.FAILURE),
                on("c", JobDependency.After.ANY),
                on("d", JobDependency.After.ANY));
        assertThat(Dependencies.waitFor(unmet).reason())
                .isEqualTo("waits for job a to succeed and job b to fail and job c to end, and 1 more");
    }

    @ParameterizedTest
    @CsvSource({
        "1,1,0,1,0,RUNNING",
        "0,1,1,1,0,QUEUED",
        "0,0,2,0,0,SUCCEEDED",
        "0,0,1,0,1,CANCELLED",
        "0,0,1,1,1,FAILED"
    })
    void anArraysStateFollowsItsTasks(
            int running, int queued, int succeeded, int timedOut, int cancelled, Job.State state) {
        Job.TaskCounts counts = Job.TaskCounts.newBuilder()
                .setTotal(running + queued + succeeded + timedOut + cancelled)
                .setRunning(running)
                .setQueued(queued)
                .setSucceeded(succeeded)
                .setTimedOut(timedOut)
                .setCancelled(cancelled)
                .build();
        assertThat(new TaskTally(counts, false, null, null, null).state()).isEqualTo(state);
    }

    private static JobDependency on(String job, JobDependency.After after) {
        return JobDependency.newBuilder().setJob(job).setAfter(after).build();
    }
}
