package io.tarn.cli.jobs;

import io.grpc.StatusRuntimeException;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobServiceGrpc;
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
