package io.tarn.cli.queues;

import static java.util.stream.Collectors.joining;

import io.tarn.api.v1.ConditionCounts;
import io.tarn.api.v1.Queue;
import io.tarn.api.v1.QueueLimit;
import io.tarn.api.v1.QueueSettings;
import io.tarn.api.v1.QueueUse;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Queues, for people. */
final class QueueViews {
    static final Table<Queue> TABLE = new Table<Queue>()
            .column("NAME", Queue::getName)
            .column("POOL", Queue::getPool)
            .column("WEIGHT", queue -> queue.getSettings().getWeight())
            .column("QUEUED", queue -> queue.getUse().getQueuedJobs())
            .column("RUNNING", queue -> queue.getUse().getRunningJobs())
            .column("SHARE", queue -> share(queue.getUse()))
            .column("ATTENTION", queue -> queue.getConditionCounts().getAttention())
            .column("UNAVAILABLE", queue -> queue.getConditionCounts().getUnavailable())
            .column("IN-USE", queue -> queue.getConditionCounts().getInUse())
            .column("IDLE", queue -> queue.getConditionCounts().getIdle())
            .column("AVAILABLE", queue -> queue.getConditionCounts().getFree());

    private static final Table<QueueUse> USERS = new Table<QueueUse>()
            .column("USER", QueueUse::getUser)
            .column("QUEUED", QueueUse::getQueuedJobs)
            .column("RUNNING", QueueUse::getRunningJobs)
            .column("CPUS", use -> use.getHeld().getCpu())
            .column("MEMORY", use -> use.getHeld().getMemory())
            .column("GPUS", use -> use.getHeld().getGpu())
            .column("SHARE", QueueViews::share);

    private QueueViews() {}

    static List<String> details(Queue queue) {
        QueueSettings settings = queue.getSettings();
        QueueUse use = queue.getUse();
        List<String> lines = new ArrayList<>(new Details()
                .field("Name", queue.getName())
                .field("Pool", queue.getPool())
                .field("Weight", settings.getWeight())
                .field("Nodes", settings.getNodesCount() == 0 ? "any" : String.join(",", settings.getNodesList()))
                .field("Dedicated", settings.getDedicated() ? "yes" : "")
                .field("Preemptible", settings.getPreemptible() ? "yes" : "no")
                .field("Limit", limit(settings.getLimit()))
                .field("Limit for a user", limit(settings.getUserLimit()))
                .field("Default time limit", time(settings.getDefaultTimeLimit().getSeconds()))
                .field("Max time limit", time(settings.getMaxTimeLimit().getSeconds()))
                .field("Max priority", settings.hasMaxPriority() ? settings.getMaxPriority() : "")
                .field("Conditions", conditions(queue.getConditionCounts()))
                .field("Jobs", use.getQueuedJobs() + " queued, " + use.getRunningJobs() + " running")
                .field(
                        "Held",
                        amounts(
                                "",
                                use.getHeld().getCpu(),
                                use.getHeld().getMemory(),
                                use.getHeld().getGpu()))
                .field("Recent share", share(use))
                .lines());
        if (queue.getUsersCount() > 0) {
            lines.add("");
            lines.addAll(USERS.lines(queue.getUsersList()));
        }
        return lines;
    }

    private static String limit(QueueLimit limit) {
        return amounts(
                limit.hasJobs() ? Integer.toString(limit.getJobs()) : "",
                limit.getCpu(),
                limit.getMemory(),
                limit.getGpu());
    }

    private static String amounts(String jobs, String cpu, String memory, String gpu) {
        return Stream.of("jobs " + jobs, "CPUs " + cpu, "memory " + memory, "GPUs " + gpu)
                .filter(amount -> !amount.endsWith(" "))
                .collect(joining(", "));
    }

    private static String conditions(ConditionCounts counts) {
        return counts.getAttention() + " attention, " + counts.getUnavailable() + " unavailable, " + counts.getInUse()
                + " in use, " + counts.getIdle() + " idle, " + counts.getFree() + " available";
    }

    private static String time(long seconds) {
        return seconds == 0 ? "" : Cells.duration(seconds);
    }

    private static String share(QueueUse use) {
        return String.format(Locale.ROOT, "%.1f%%", use.getRecentShare() * 100);
    }
}
