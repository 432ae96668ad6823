package io.tarn.cli.jobs;

import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobExplanation;
import io.tarn.api.v1.JobFileServiceGrpc;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.ListJobsResponse;
import io.tarn.api.v1.ReadJobFilesRequest;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.files.PieceStream;
import io.tarn.cli.files.Unpacker;
import io.tarn.cli.jobs.JobFinder.Found;
import io.tarn.cli.options.Converters;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import io.tarn.cli.pools.PoolChoice;
import io.tarn.cli.tunnels.Exec;
import io.tarn.cli.tunnels.Forwarder;
import io.tarn.cli.tunnels.PortPair;
import io.tarn.cli.usage.JobUsageReport;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "job", description = "Run jobs, follow them and fetch their results.")
public final class JobCommand {
    private static final String JOB_ID = "The job's id.";
    private static final String JOB_IDS = "The jobs' ids. An array's stands for all of its tasks.";
    private static final String RANK = "Of a job on several nodes, which one's (default 0).";

    private final Session session;

    public JobCommand(Session session) {
        this.session = session;
    }

    @Command(
            name = "run",
            customSynopsis = {
                "tarn job run [OPTIONS] -- COMMAND...",
                "       tarn job run FILE [OPTIONS] [-- ARGUMENT...]"
            },
            description = {"Submit a job, stream its output and exit with its code.", "Ctrl-C cancels the job."},
            footer = {"%nExample:", "  tarn job run --cpus 4 --memory 8Gi --upload . -- python train.py"})
    int run(@Mixin JobOptions options) {
        SubmitJobRequest request = options.prepare(session);
        if (options.isDryRun()) {
            Output.printRequest(session.shell(), request);
            return 0;
        }
        Job job = new JobRunner(session.api(), session.shell()).run(request, options.idempotencyKey());
        // A person needs the id to fetch the results, and a script gets nothing but the job's output.
        if (Outcome.explanation(job).isEmpty()
                && session.shell().screen().messageWidth().isPresent()) {
            session.shell().tell("Job " + job.getId() + " ended with exit code " + Outcome.exitCode(job) + ".");
        }
        return conclude(job);
    }

    @Command(
            name = "submit",
            customSynopsis = {
                "tarn job submit [OPTIONS] -- COMMAND...",
                "       tarn job submit FILE [OPTIONS] [-- ARGUMENT...]"
            },
            description = {
                "Submit a job and print its id.",
                "FILE is YAML or JSON, or a script with #SBATCH or #PBS lines. Options override it."
            },
            footer = {
                "%nExamples:",
                "  id=$(tarn job submit --time-limit 2h -- ./simulate --steps 1000)",
                "  tarn job submit --after $id --array 0-99%%8 --gpus 0.5 -- ./evaluate",
                "  tarn job submit train.sbatch --upload ."
            })
    void submit(@Mixin JobOptions options, @Mixin Output output) {
        SubmitJobRequest request = options.prepare(session);
        if (options.isDryRun()) {
            Output.printRequest(session.shell(), request);
            return;
        }
        Job job = session.api().change(JobServiceGrpc.getSubmitJobMethod(), request, options.idempotencyKey());
        output.print(session.shell(), job, job.getId());
    }

    @Command(name = "list", description = "List jobs, newest first, in one pool or all.")
    void list(
            @Mixin JobQuery query,
            @Option(names = "--wide", description = "Add each job's queue, priority and devices.") boolean wide,
            @Mixin Listing listing) {
        ListJobsResponse reply = query.fetch(session, listing.limit());
        listing.print(
                session.shell(),
                reply,
                "jobs",
                reply.getJobsList(),
                JobViews.table(reply.getJobsList(), wide, session.shell().clock()));
    }

    @Command(name = "show", aliases = "get", description = "Show a job or an array, and why it waits or how it ended.")
    void show(
            @Parameters(paramLabel = "JOB", description = JOB_ID) String id,
            @Mixin PoolChoice pools,
            @Mixin Output output) {
        Job job = find(id, pools).job();
        output.print(session.shell(), job, JobViews.details(job, session.shell().clock()));
    }

    @Command(name = "explain", description = "Say what stands between a job and its start, and when that may be.")
    void explain(
            @Parameters(paramLabel = "JOB", description = JOB_ID) String id,
            @Mixin PoolChoice pools,
            @Mixin Output output) {
        JobExplanation explanation = session.api()
                .read(
                        JobServiceGrpc.getExplainJobMethod(),
                        find(id, pools).name().toExplain());
        output.print(
                session.shell(),
                explanation,
                Explanations.lines(explanation, session.shell().clock()));
    }

    @Command(name = "usage", description = "Draw what a job asked for against what it used, and say what to ask next.")
    void usage(
            @Parameters(paramLabel = "JOB", description = "The id of a job, an array or a task.") String id,
            @Mixin PoolChoice pools,
            @Mixin Output output) {
        Found found = find(id, pools);
        new JobUsageReport(session, found.name(), found.job()).print(output);
    }

    @Command(name = "hold", description = "Keep queued jobs from starting. They keep their places.")
    int hold(
            @Parameters(paramLabel = "JOB", arity = "1..*", description = JOB_IDS) List<String> ids,
            @Mixin PoolChoice pools,
            @Mixin Output output) {
        return new JobFinder(session, pools).forEach(ids, name -> {
            Job job = session.api().change(JobServiceGrpc.getHoldJobMethod(), name.toHold());
            output.print(session.shell(), job, "Job " + job.getId() + " is held.");
        });
    }

    @Command(name = "release", description = "Let held jobs start.")
    int release(
            @Parameters(paramLabel = "JOB", arity = "1..*", description = JOB_IDS) List<String> ids,
            @Mixin PoolChoice pools,
            @Mixin Output output) {
        return new JobFinder(session, pools).forEach(ids, name -> {
            Job job = session.api().change(JobServiceGrpc.getReleaseJobMethod(), name.toRelease());
            output.print(session.shell(), job, "Job " + job.getId() + " is released.");
        });
    }

    @Command(name = "cancel", description = "Cancel jobs. A running one gets TERM, then KILL.")
    int cancel(
            @Parameters(paramLabel = "JOB", arity = "0..*", description = JOB_IDS) @Nullable List<String> ids,
            @Option(names = "--mine", description = "In place of ids: all your unfinished jobs in the project or pool.")
                    boolean mine,
            @Mixin PoolChoice pools,
            @Mixin Output output) {
        if (mine == (ids != null)) {
            throw Failure.usage("Give either the ids of the jobs to cancel, or --mine for all of yours.");
        }
        Consumer<JobName> cancel = name -> {
            Job job = session.api().change(JobServiceGrpc.getCancelJobMethod(), name.toCancel());
            // An array counts as RUNNING for as long as a task has a node.
            Job.State state =
                    job.getState() == Job.State.RUNNING && job.hasTasks() ? Job.State.STOPPING : job.getState();
            output.print(session.shell(), job, "Job " + job.getId() + " is " + state + ".");
        };
        JobFinder finder = new JobFinder(session, pools);
        if (ids != null) {
            return finder.forEach(ids, cancel);
        }
        finder.forEachUnfinishedOfMine(cancel);
        return 0;
    }

    @Command(name = "logs", description = "Print a job's standard output and error.")
    void logs(
            @Parameters(paramLabel = "JOB", description = JOB_ID) String id,
            @Option(
                            names = {"-f", "--follow"},
                            description = "Go on until the job has finished.")
                    boolean follow,
            @Option(names = "--rank", paramLabel = "N", converter = Converters.Count.class, description = RANK)
                    int rank,
            @Mixin PoolChoice pools) {
        Found found = findOne(id, rank, pools);
        JobFollower follower = new JobFollower(session.api(), session.shell(), found.name(), rank);
        if (follow) {
            Outcome.explanation(follower.follow(found.job())).ifPresent(session.shell()::tell);
        } else {
            follower.copyLog(found.job(), false);
            if (found.job().getRuns() == 0) {
                session.shell().tell(Outcome.whyNoOutput(found.job()));
            }
        }
    }

    @Command(name = "wait", description = "Wait for jobs to finish, and exit with the code of the first that failed.")
    int await(
            @Parameters(paramLabel = "JOB", arity = "1..*", description = JOB_IDS) List<String> ids,
            @Mixin PoolChoice pools) {
        int exitCode = 0;
        for (Found found : ids.stream().map(id -> find(id, pools)).toList()) {
            int code = conclude(new JobFollower(session.api(), session.shell(), found.name(), 0).await(found.job()));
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
            @Option(names = "--rank", paramLabel = "N", converter = Converters.Count.class, description = RANK)
                    int rank,
            @Mixin PoolChoice pools) {
        String[] parts = source.split(":", 2);
        if (parts.length < 2 && destination.contains(":")) {
            throw Failure.usage("This copies only out of a job."
                    + " To send a file: tarn job exec JOB -- sh -c 'cat > NAME' < FILE");
        }
        if (parts.length < 2 || parts[0].isEmpty()) {
            throw Failure.usage(
                    "The source is written JOB:PATH, or JOB: for the whole folder, not " + Refusal.quote(source) + ".");
        }
        Unpacker unpacker = Unpacker.forCopy(parts[1], session.shell().folder(), destination, session.shell()::tell);
        JobName name = findOne(parts[0], rank, pools).name();
        ReadJobFilesRequest request = ReadJobFilesRequest.newBuilder()
                .setProject(name.project())
                .setPool(name.pool())
                .setJob(name.id())
                .setPath(unpacker.source())
                .setRank(rank)
                .build();
        session.api()
                .download(
                        JobFileServiceGrpc.getReadJobFilesMethod(),
                        request,
                        pieces -> unpacker.unpack(new PieceStream(pieces)));
    }

    @Command(
            name = "exec",
            customSynopsis = "tarn job exec [OPTIONS] JOB -- COMMAND...",
            description = {
                "Run a command in a running job of yours, and exit with its code.",
                "It has the job's Unix user, folder, environment and limits, and no terminal."
            },
            footer = {"%nExamples:", "  tarn job exec $id -- nvidia-smi", "  tarn job exec $id -- tar x < more.tar"})
    int exec(
            @Parameters(index = "0", paramLabel = "JOB", description = JOB_ID) String id,
            @Parameters(
                            index = "1..*",
                            arity = "1..*",
                            paramLabel = "WORD",
                            description = "The program and its arguments. No shell reads them.")
                    List<String> command,
            @Option(names = "--rank", paramLabel = "N", converter = Converters.Count.class, description = RANK)
                    int rank,
            @Mixin PoolChoice pools)
            throws IOException {
        Found found = findUnfinished(id, rank, pools);
        if (found.job().getState() == Job.State.QUEUED) {
            throw new Failure("Job " + id + " is queued. 'tarn job explain " + id + "' says why.");
        }
        return Exec.run(session, found.name(), rank, command);
    }

    @Command(
            name = "port-forward",
            description = "Reach the ports of a job of yours at 127.0.0.1 here, until it finishes or Ctrl-C.",
            footer = {"%nExamples:", "  tarn job port-forward $id 8888", "  tarn job port-forward $id 16006:6006"})
    void forward(
            @Parameters(index = "0", paramLabel = "JOB", description = JOB_ID) String id,
            @Parameters(
                            index = "1..*",
                            arity = "1..*",
                            paramLabel = "[LOCAL:]PORT",
                            converter = PortPair.Converter.class,
                            description = "The job's port, and which to listen on here. ':PORT' takes any free one.")
                    List<PortPair> ports,
            @Option(names = "--rank", paramLabel = "N", converter = Converters.Count.class, description = RANK)
                    int rank,
            @Mixin PoolChoice pools)
            throws IOException {
        Found found = findUnfinished(id, rank, pools);
        try (Forwarder forwarder = new Forwarder(session, found.name(), rank)) {
            ports.forEach(forwarder::listen);
            Job ended = new JobFollower(session.api(), session.shell(), found.name(), rank).await(found.job());
            session.shell().tell(Outcome.explanation(ended).orElse("Job " + id + " has finished."));
        }
    }

    private Found findUnfinished(String id, int rank, PoolChoice pools) {
        Found found = findOne(id, rank, pools);
        if (Outcome.isFinal(found.job())) {
            throw new Failure(
                    "Job " + id + " has finished: it is " + found.job().getState() + ".");
        }
        return found;
    }

    private int conclude(Job job) {
        Outcome.explanation(job).ifPresent(session.shell()::tell);
        return Outcome.exitCode(job);
    }

    private Found find(String id, PoolChoice pools) {
        return new JobFinder(session, pools).find(id);
    }

    /** For what each task of an array, and each rank of a job, has its own of. */
    private Found findOne(String id, int rank, PoolChoice pools) {
        Found found = find(id, pools);
        if (found.job().hasArray()) {
            throw new Failure(id + " is an array. Name one of its tasks, such as " + JobViews.aTask(found.job()) + ".");
        }
        int nodeCount = Math.max(1, found.job().getNodeCount());
        if (rank >= nodeCount) {
            throw new Failure("Job " + id + " has " + Cells.count(nodeCount, "node") + ", so its last rank is "
                    + (nodeCount - 1) + ".");
        }
        return found;
    }
}
