package io.tarn.cli.jobs;

import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.ListJobsRequest;
import io.tarn.api.v1.ListJobsResponse;
import io.tarn.cli.Session;
import io.tarn.cli.options.Converters;
import io.tarn.cli.output.Cells;
import io.tarn.cli.pools.PoolChoice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that choose the jobs of a list. */
final class JobQuery {
    static final class States extends Converters.Choice<Job.State> {
        States() {
            super(Job.State.class);
        }
    }

    @Mixin
    private PoolChoice pools = new PoolChoice();

    @Option(
            names = "--state",
            paramLabel = "STATE",
            split = ",",
            converter = States.class,
            description = "Only these: queued, starting, running, stopping, succeeded, failed, cancelled, timed-out.")
    private List<Job.State> states = new ArrayList<>();

    @Option(names = "--mine", description = "Only your own jobs.")
    private boolean mine;

    @Option(names = "--queue", paramLabel = "QUEUE", description = "Only the jobs of this queue.")
    private String queue = "";

    @Option(names = "--array", paramLabel = "ARRAY", description = "Only the tasks of the array with this id.")
    private String array = "";

    ListJobsResponse fetch(Session session, int limit) {
        ListJobsRequest.Builder request = ListJobsRequest.newBuilder()
                .setProject(session.project())
                .addAllState(states)
                .setMine(mine)
                .setQueue(queue)
                .setArray(array);
        List<String> covered = array.isEmpty()
                ? pools.all(session)
                : List.of(new JobFinder(session, pools).find(array).name().pool());
        List<ListJobsResponse> replies = covered.stream()
                .map(pool -> session.api()
                        .list(
                                JobServiceGrpc.getListJobsMethod(),
                                request.setPool(pool).build(),
                                limit))
                .toList();
        return replies.size() == 1 ? replies.get(0) : newestFirst(replies, limit);
    }

    private static ListJobsResponse newestFirst(List<ListJobsResponse> replies, int limit) {
        return ListJobsResponse.newBuilder()
                .addAllJobs(replies.stream()
                        .flatMap(reply -> reply.getJobsList().stream())
                        .sorted(Comparator.comparing((Job job) -> Cells.instant(job.getCreateTime()))
                                .reversed())
                        .limit(limit)
                        .toList())
                .build();
    }
}
