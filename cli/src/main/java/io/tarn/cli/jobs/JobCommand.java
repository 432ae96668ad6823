package io.tarn.cli.jobs;

import static java.util.Objects.requireNonNullElse;

import io.grpc.StatusRuntimeException;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobFileServiceGrpc;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.ListJobsRequest;
import io.tarn.api.v1.ListJobsResponse;
import io.tarn.api.v1.ReadJobFilesRequest;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.api.Api;
import io.tarn.cli.files.PieceStream;
import io.tarn.cli.files.Unpacker;
import io.tarn.cli.options.Converters;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import io.tarn.cli.pools.PoolChoice;
import io.tarn.contracts.Refusal;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "job", description = "Run jobs, follow them and fetch their results.")
public final class JobCommand {
    private static final String JOB_ID = "The job's id.";

    private final Session session;

    public JobCommand(Session session) {
        this.session = session;
    }

    private record Found(JobName name, Job job) {}

    static final class States extends Converters.Choice<Job.State> {
        States() {
            super(Job.State.class);
        }
    }

    @Command(
            name = "run",
            customSynopsis = "tarn job run [OPTIONS] -- COMMAND...",
            description = {"Submit a job, stream its output and exit with its code.", "Ctrl-C cancels the job."},
            footer = {"%nExample:", "  tarn job run --cpus 4 --memory 8Gi --upload . -- python train.py"})
    int run(@Mixin JobOptions options) {
        SubmitJobRequest request = options.prepare(session);
        return conclude(new JobRunner(session.api(), session.shell()).run(request, options.idempotencyKey()));
    }

    @Command(
            name = "submit",
            customSynopsis = "tarn job submit [OPTIONS] -- COMMAND...",
            description = "Submit a job and print its id.",
            footer = {"%nExample:", "  id=$(tarn job submit --time-limit 2h -- ./simulate --steps 1000)"})
    void submit(@Mixin JobOptions options, @Mixin Output output) {
        SubmitJobRequest request = options.prepare(session);
        Job job = session.api().change(JobServiceGrpc.getSubmitJobMethod(), request, options.idempotencyKey());
        output.print(session.shell(), job, job.getId());
    }

    @Command(name = "list", description = "List jobs, newest first, in one pool or all.")
    void list(
            @Mixin PoolChoice pools,
            @Option(
                            names = "--state",
                            paramLabel = "STATE",
                            split = ",",
                            converter = States.class,
                            description =
                                    "Only these: queued, starting, running, stopping, succeeded, failed, cancelled, timed-out.")
                    @Nullable
                    List<Job.State> states,
            @Option(names = "--mine", description = "Only your own jobs.") boolean mine,
            @Mixin Listing listing) {
        ListJobsRequest.Builder request = ListJobsRequest.newBuilder()
                .setProject(session.project())
                .addAllState(requireNonNullElse(states, List.of()))
                .setMine(mine);
        List<ListJobsResponse> replies = pools.all(session).stream()
                .map(pool -> session.api()
                        .list(
                                JobServiceGrpc.getListJobsMethod(),
                                request.setPool(pool).build(),
                                listing.limit()))
                .toList();
        ListJobsResponse reply = replies.size() == 1 ? replies.get(0) : newestFirst(replies, listing.limit());
        listing.print(
                session.shell(),
                reply,
                "jobs",
                reply.getJobsList(),
                JobViews.table(session.shell().clock()));
    }

    @Command(name = "show", description = "Show a job, and why it waits or how it ended.")
    void show(
            @Parameters(paramLabel = "JOB", description = JOB_ID) String id,
            @Mixin PoolChoice pools,
            @Mixin Output output) {
        Job job = find(id, pools).job();
        output.print(session.shell(), job, JobViews.details(job, session.shell().clock()));
    }

    @Command(name = "cancel", description = "Cancel jobs. A running one gets TERM, then KILL.")
    int cancel(
            @Parameters(paramLabel = "JOB", arity = "1..*", description = "The jobs' ids.") List<String> ids,
            @Mixin PoolChoice pools,
            @Mixin Output output) {
        int exitCode = 0;
        for (String id : ids) {
            try {
                Job job = session.api()
                        .change(
                                JobServiceGrpc.getCancelJobMethod(),
                                find(id, pools).name().toCancel());
                output.print(session.shell(), job, "Job " + job.getId() + " is " + job.getState() + ".");
            } catch (StatusRuntimeException | Refusal e) {
                if (Stream.of(Reason.NOT_FOUND, Reason.JOB_FINISHED, Reason.PERMISSION_DENIED)
                        .noneMatch(reason -> Api.isRefusal(e, reason))) {
                    throw e;
                }
                session.shell().tell("tarn: " + Failure.of(e).getMessage());
                exitCode = 1;
            }
        }
        return exitCode;
    }

    @Command(name = "logs", description = "Print a job's standard output and error.")
    void logs(
            @Parameters(paramLabel = "JOB", description = JOB_ID) String id,
            @Option(
                            names = {"-f", "--follow"},
                            description = "Go on until the job has finished.")
                    boolean follow,
            @Mixin PoolChoice pools) {
        Found found = find(id, pools);
        if (follow) {
            Outcome.explanation(follower(found).follow(found.job())).ifPresent(session.shell()::tell);
        } else {
            follower(found).copyLog(false);
        }
    }

    @Command(name = "wait", description = "Wait for jobs to finish, and exit with the code of the first that failed.")
    int await(
            @Parameters(paramLabel = "JOB", arity = "1..*", description = "The jobs' ids.") List<String> ids,
            @Mixin PoolChoice pools) {
        int exitCode = 0;
        for (Found found : ids.stream().map(id -> find(id, pools)).toList()) {
            int code = conclude(follower(found).await(found.job()));
            exitCode = exitCode == 0 ? code : exitCode;
        }
        return exitCode;
    }

    @Command(
            name = "cp",
            description = "Copy a file or folder out of a running or finished job's folder.",
            footer = {"%nExamples:", "  tarn job cp $id:out/model.pt .", "  tarn job cp $id: results"})
    void copy(
            @Parameters(
                            index = "0",
                            paramLabel = "JOB:PATH",
                            description = "The path is relative to the job's folder; with none, all of it.")
                    String source,
            @Parameters(index = "1", paramLabel = "DEST", description = "A folder to copy into, or the copy's name.")
                    String destination,
            @Mixin PoolChoice pools) {
        String[] parts = source.split(":", 2);
        if (parts.length < 2 || parts[0].isEmpty()) {
            throw Failure.usage(
                    "The source is written JOB:PATH, or JOB: for the whole folder, not " + Refusal.quote(source) + ".");
        }
        Unpacker unpacker = Unpacker.forCopy(parts[1], session.shell().folder(), destination, session.shell()::tell);
        JobName name = find(parts[0], pools).name();
        ReadJobFilesRequest request = ReadJobFilesRequest.newBuilder()
                .setProject(name.project())
                .setPool(name.pool())
                .setJob(name.id())
                .setPath(unpacker.source())
                .build();
        session.api()
                .download(
                        JobFileServiceGrpc.getReadJobFilesMethod(),
                        request,
                        pieces -> unpacker.unpack(new PieceStream(pieces)));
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

    private int conclude(Job job) {
        Outcome.explanation(job).ifPresent(session.shell()::tell);
        return Outcome.exitCode(job);
    }

    private JobFollower follower(Found found) {
        return new JobFollower(session.api(), session.shell(), found.name());
    }

    private Found find(String id, PoolChoice pools) {
        return pools.find(session, "job", id, pool -> {
            JobName name = new JobName(session.project(), pool, id);
            return new Found(name, session.api().read(JobServiceGrpc.getGetJobMethod(), name.toGet()));
        });
    }
}
