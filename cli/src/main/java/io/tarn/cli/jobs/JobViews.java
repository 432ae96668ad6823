package io.tarn.cli.jobs;

import static java.util.stream.Collectors.joining;

import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobArray;
import io.tarn.api.v1.JobDependency;
import io.tarn.api.v1.JobRank;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Table;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Jobs, for people. */
final class JobViews {
    private JobViews() {}

    /** Further columns come last, so that scripts find the others where they always are. */
    static Table<Job> table(List<Job> jobs, boolean wide, Clock clock) {
        Table<Job> table = new Table<Job>()
                .column("ID", Job::getId)
                .column("NAME", job -> Cells.shortened(job.getName(), 30))
                .column("POOL", Job::getPool)
                .column("USER", Job::getUser)
                .column("STATE", Job::getState)
                .column("POSITION", job -> job.hasQueuePosition() ? job.getQueuePosition() : "")
                .column("EXIT", job -> job.hasExitCode() ? job.getExitCode() : "")
                .column("NODE", job -> String.join(",", job.getNodesList()))
                .column("TIME", job -> runTime(job, clock))
                .column("AGE", job -> Cells.age(job.getCreateTime(), clock))
                .column("COMMAND", job -> Cells.shortened(command(job), 40));
        if (wide) {
            table.column("QUEUE", Job::getQueue)
                    .column("PRIORITY", Job::getPriority)
                    .column("GPUS", job -> job.getResources().getGpu())
                    .column("DEVICES", JobViews::deviceIndexes);
        }
        if (wide || jobs.stream().anyMatch(job -> job.getState() == Job.State.QUEUED)) {
            table.column("REASON", job -> Cells.choice(job.getWaitCause()))
                    .column("START", job -> job.hasEstimatedStartTime() ? untilStart(job, clock) : "");
        }
        return table;
    }

    static Details details(Job job, Clock clock) {
        return new Details()
                .field("Id", job.getId())
                .field("Name", job.getName())
                .field("Type", Cells.choice(job.getType()))
                .field("State", job.getState())
                .field("Tasks", job.hasArray() ? tasks(job) : "")
                .field("Held", job.getHeld() ? "yes" : "")
                .field("Position", job.hasQueuePosition() ? job.getQueuePosition() : "")
                .field("Waiting", job.getWaitReason())
                .field("Est. start", estimate(job, clock))
                .field("Exit code", job.hasExitCode() ? job.getExitCode() : "")
                .field("Message", job.getMessage())
                .field("Command", command(job))
                .fields("Environment", Cells.pairs(job.getEnvironmentMap()))
                .field("Secrets", String.join(", ", job.getSecretsList()))
                .field("Image", job.getImage())
                .field("Workdir", job.getWorkdir())
                .field("User", job.getUser())
                .field("Pool", job.getPool())
                .field("Queue", job.getQueue())
                .field("Array", job.hasArray() ? indexes(job.getArray()) : job.getArrayId())
                .field("Index", job.hasArrayIndex() ? job.getArrayIndex() : "")
                .fields("After", dependencies(job.getDependenciesList()))
                .field("Node count", job.getNodeCount() > 1 ? job.getNodeCount() : "")
                .field("Node", String.join(",", job.getNodesList()))
                .fields("Ranks", ranks(job))
                .field("Asked nodes", String.join(",", job.getAskedNodesList()))
                .field("CPUs", job.getResources().getCpu())
                .field("Memory", job.getResources().getMemory())
                .field("GPUs", job.getResources().getGpu())
                .field("GPU models", String.join(", ", job.getResources().getGpuModelsList()))
                .field("Exclusive", job.getExclusive() ? "yes" : "")
                .field("Priority", job.getPriority())
                .field(
                        "Time limit",
                        job.hasTimeLimit() ? Cells.duration(job.getTimeLimit().getSeconds()) : "")
                .field(
                        "Idle time-out",
                        job.hasIdleTimeout()
                                ? Cells.duration(job.getIdleTimeout().getSeconds())
                                : "")
                .field("Runs", job.getRuns())
                .field("Retries", job.getRetries() > 0 ? job.getRetriesUsed() + " of " + job.getRetries() : "")
                .field("Requeues", job.getRequeues() > 0 ? job.getRequeues() + " of " + job.getMaxRequeues() : "")
                .field("Submitted", Cells.time(job.getCreateTime()))
                .field("Started", Cells.time(job.getStartTime()))
                .field("Ended", Cells.time(job.getEndTime()))
                .field("Run time", runTime(job, clock));
    }

    /** "2027-01-09T08:00:00Z (in 1h30m)"; empty if there is none. */
    static String estimate(Job job, Clock clock) {
        return job.hasEstimatedStartTime()
                ? Cells.time(job.getEstimatedStartTime()) + " (" + untilStart(job, clock) + ")"
                : "";
    }

    static List<String> dependencies(List<JobDependency> dependencies) {
        return dependencies.stream()
                .map(dependency -> dependency.getJob()
                        + switch (dependency.getAfter()) {
                            case FAILURE -> " (failure)";
                            case ANY -> " (any end)";
                            default -> " (success)";
                        })
                .toList();
    }

    /** "10 tasks: 7 succeeded, 3 failed". */
    static String tasks(Job array) {
        Job.TaskCounts tasks = array.getTasks();
        return Cells.count(tasks.getTotal(), "task") + ": "
                + Stream.of(
                                tasks.getQueued() + " queued",
                                tasks.getRunning() + " running",
                                tasks.getSucceeded() + " succeeded",
                                tasks.getFailed() + " failed",
                                tasks.getCancelled() + " cancelled",
                                tasks.getTimedOut() + " timed out")
                        .filter(count -> !count.startsWith("0 "))
                        .collect(joining(", "));
    }

    /** The id of an array's first task. */
    static String aTask(Job array) {
        return array.getId() + "_" + array.getArray().getIndexes().replaceFirst("(?s)^0*(\\d+).*", "$1");
    }

    private static String indexes(JobArray array) {
        return array.getIndexes() + (array.getMaxRunning() > 0 ? ", " + array.getMaxRunning() + " at a time" : "");
    }

    private static String command(Job job) {
        String words = Cells.command(job.getCommandList());
        return job.getScript().isEmpty() ? words : ("(script) " + words).strip();
    }

    /** A line for each device, and for each rank that has none. One node with no device says nothing new. */
    private static List<String> ranks(Job job) {
        List<String> lines = new ArrayList<>();
        for (JobRank rank : job.getRanksList()) {
            String place = rank.getRank() + ": " + rank.getNode();
            rank.getAcceleratorsList().forEach(device -> lines.add(place + ", device " + Details.device(device)));
            if (rank.getAcceleratorsCount() == 0 && job.getRanksCount() > 1) {
                lines.add(place);
            }
        }
        return lines;
    }

    /** "0,1;4,5" for two ranks. */
    private static String deviceIndexes(Job job) {
        return job.getRanksList().stream()
                .filter(rank -> rank.getAcceleratorsCount() > 0)
                .map(rank -> rank.getAcceleratorsList().stream()
                        .map(device -> Integer.toString(device.getIndex()))
                        .collect(joining(",")))
                .collect(joining(";"));
    }

    /** Past an hour, rounded up to minutes. */
    private static String untilStart(Job job, Clock clock) {
        long seconds =
                job.getEstimatedStartTime().getSeconds() - clock.instant().getEpochSecond();
        return seconds <= 0 ? "now" : "in " + Cells.duration(seconds > 3600 ? (seconds + 59) / 60 * 60 : seconds);
    }

    private static String runTime(Job job, Clock clock) {
        if (!job.hasStartTime() || job.getState() == Job.State.QUEUED) {
            return "";
        }
        Instant end = job.hasEndTime() ? Cells.instant(job.getEndTime()) : clock.instant();
        return Cells.duration(Math.max(
                0, Duration.between(Cells.instant(job.getStartTime()), end).toSeconds()));
    }
}
