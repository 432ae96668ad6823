package io.tarn.cli.jobs;

import io.tarn.api.v1.Job;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Table;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;

/** Jobs, for people. */
final class JobViews {
    private JobViews() {}

    static Table<Job> table(Clock clock) {
        return new Table<Job>()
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
                .column("COMMAND", job -> Cells.shortened(Cells.command(job.getCommandList()), 40));
    }

    static Details details(Job job, Clock clock) {
        return new Details()
                .field("Id", job.getId())
                .field("Name", job.getName())
                .field("Type", Cells.choice(job.getType()))
                .field("State", job.getState())
                .field("Position", job.hasQueuePosition() ? job.getQueuePosition() : "")
                .field("Waiting", job.getWaitReason())
                .field("Exit code", job.hasExitCode() ? job.getExitCode() : "")
                .field("Message", job.getMessage())
                .field("Command", Cells.command(job.getCommandList()))
                .fields("Environment", Cells.pairs(job.getEnvironmentMap()))
                .field("Workdir", job.getWorkdir())
                .field("User", job.getUser())
                .field("Pool", job.getPool())
                .field("Node", String.join(",", job.getNodesList()))
                .field("Asked nodes", String.join(",", job.getAskedNodesList()))
                .field("CPUs", job.getResources().getCpu())
                .field("Memory", job.getResources().getMemory())
                .field("GPUs", job.getResources().getGpu())
                .field("Exclusive", job.getExclusive() ? "yes" : "")
                .field("Priority", job.getPriority())
                .field(
                        "Time limit",
                        job.hasTimeLimit() ? Cells.duration(job.getTimeLimit().getSeconds()) : "")
                .field("Runs", job.getRuns())
                .field("Submitted", Cells.time(job.getCreateTime()))
                .field("Started", Cells.time(job.getStartTime()))
                .field("Ended", Cells.time(job.getEndTime()))
                .field("Run time", runTime(job, clock));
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
