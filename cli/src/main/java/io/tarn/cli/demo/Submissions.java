package io.tarn.cli.demo;

import io.tarn.api.v1.CancelJobRequest;
import io.tarn.api.v1.GetJobRequest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.ListJobsRequest;
import io.tarn.api.v1.Reason;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Api;
import io.tarn.cli.api.Refusals;
import io.tarn.cli.local.Startup;
import io.tarn.contracts.Refusal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Submits the jobs that one of the demo's pools lacks. */
record Submissions(Api api, Shell shell, Startup startup, DemoPool pool) {
    /** A newcomer may have left no room in a pool, and its jobs may then wait. */
    private static final Duration IN_A_USED_POOL = Duration.ofSeconds(3);

    /** What follows from changes to a pool, or to its queues. */
    private static final Set<Reason> NO_LONGER_WELCOME = Set.of(
            Reason.JOB_NEVER_FITS,
            Reason.JOB_TYPE_NOT_ALLOWED,
            Reason.UNKNOWN_QUEUE,
            Reason.OVER_QUEUE_LIMIT,
            Reason.POOL_DELETING);

    /** @param fresh whether the pool is known to have room for the jobs that should run */
    void run(boolean fresh) throws InterruptedException {
        List<Job> present = jobs();
        List<DemoJob> missing =
                pool.jobs().stream().filter(job -> job.isMissingFrom(present)).toList();
        Map<String, DemoJob.Part> starting = new LinkedHashMap<>();
        for (DemoJob job : missing) {
            if (job.part() != DemoJob.Part.WAITS) {
                submit(job).ifPresent(id -> starting.put(id, job.part()));
            }
        }
        startup.within(
                fresh ? Startup.FOR_A_STEP : IN_A_USED_POOL,
                () -> starting.keySet().stream().allMatch(id -> hasStarted(id)));
        starting.forEach((id, part) -> {
            if (part == DemoJob.Part.IS_CANCELLED) {
                cancel(id);
            }
        });
        for (DemoJob job : missing) {
            if (job.part() == DemoJob.Part.WAITS) {
                submit(job);
            }
        }
    }

    private Optional<String> submit(DemoJob job) {
        try {
            return Optional.of(api.change(JobServiceGrpc.getSubmitJobMethod(), job.requestIn(pool))
                    .getId());
        } catch (RuntimeException e) {
            Refusal refusal = Refusal.in(e)
                    .filter(found -> NO_LONGER_WELCOME.contains(found.reason()))
                    .orElseThrow(() -> e);
            shell.tell("Job %s was left out of pool %s. %s".formatted(job.name(), pool.name(), refusal.getMessage()));
            return Optional.empty();
        }
    }

    private boolean hasStarted(String id) {
        Job.State state = api.read(
                        JobServiceGrpc.getGetJobMethod(),
                        GetJobRequest.newBuilder()
                                .setProject(pool.project())
                                .setPool(pool.name())
                                .setJob(id)
                                .build())
                .getState();
        return state != Job.State.QUEUED && state != Job.State.STARTING;
    }

    private void cancel(String id) {
        CancelJobRequest request = CancelJobRequest.newBuilder()
                .setProject(pool.project())
                .setPool(pool.name())
                .setJob(id)
                .build();
        Refusals.unless(Reason.JOB_FINISHED, () -> api.change(JobServiceGrpc.getCancelJobMethod(), request));
    }

    private List<Job> jobs() {
        return api.list(
                        JobServiceGrpc.getListJobsMethod(),
                        ListJobsRequest.newBuilder()
                                .setProject(pool.project())
                                .setPool(pool.name())
                                .setMine(true)
                                .build())
                .getJobsList();
    }
}
