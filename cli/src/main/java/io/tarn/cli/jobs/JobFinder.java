package io.tarn.cli.jobs;

import io.grpc.StatusRuntimeException;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.ListJobsRequest;
import io.tarn.api.v1.Reason;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.api.Api;
import io.tarn.cli.pools.PoolChoice;
import io.tarn.contracts.Refusal;
import java.util.List;
import java.util.function.Consumer;

/** Finds jobs and arrays by their ids, in whichever pool has them. */
record JobFinder(Session session, PoolChoice pools) {
    /** Refusals that are about one job, and no reason to leave the others alone. */
    private static final List<Reason> OF_ONE_JOB =
            List.of(Reason.NOT_FOUND, Reason.JOB_FINISHED, Reason.JOB_NOT_QUEUED, Reason.PERMISSION_DENIED);

    record Found(JobName name, Job job) {}

    Found find(String id) {
        return pools.find(session, "job", id, pool -> {
            JobName name = new JobName(session.project(), pool, id);
            return new Found(name, session.api().read(JobServiceGrpc.getGetJobMethod(), name.toGet()));
        });
    }

    /** Newest first, so that a job comes before those that it waits for. One that finishes meanwhile is passed over. */
    void forEachUnfinishedOfMine(Consumer<JobName> action) {
        ListJobsRequest.Builder request = ListJobsRequest.newBuilder()
                .setProject(session.project())
                .setMine(true)
                .setFoldArrays(true)
                .addAllState(List.of(Job.State.QUEUED, Job.State.STARTING, Job.State.RUNNING, Job.State.STOPPING));
        List<JobName> names = pools.all(session).stream()
                .flatMap(
                        pool -> session
                                .api()
                                .list(
                                        JobServiceGrpc.getListJobsMethod(),
                                        request.setPool(pool).build())
                                .getJobsList()
                                .stream()
                                .map(job -> new JobName(session.project(), pool, job.getId())))
                .toList();
        if (names.isEmpty()) {
            session.shell().tell("You have no unfinished job there.");
        }
        for (JobName name : names) {
            try {
                action.accept(name);
            } catch (StatusRuntimeException | Refusal e) {
                if (!Api.isRefusal(e, Reason.JOB_FINISHED)) {
                    throw e;
                }
            }
        }
    }

    /** Returns the exit code, which is 1 if any job was refused. */
    int forEach(List<String> ids, Consumer<JobName> action) {
        int exitCode = 0;
        for (String id : ids) {
            try {
                action.accept(find(id).name());
            } catch (StatusRuntimeException | Refusal e) {
                if (OF_ONE_JOB.stream().noneMatch(reason -> Api.isRefusal(e, reason))) {
                    throw e;
                }
                session.shell().tell("tarn: " + Failure.of(e).getMessage());
                exitCode = 1;
            }
        }
        return exitCode;
    }
}
