package io.tarn.cli.jobs;

import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobExplanation;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Table;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;

/** What stands between a job and its start, for people. */
final class Explanations {
    private static final Table<JobExplanation.NodeGroup> GROUPS = new Table<JobExplanation.NodeGroup>()
            .column("NODES", JobExplanation.NodeGroup::getCount)
            .column("FOR THIS JOB", JobExplanation.NodeGroup::getDescription)
            .column(
                    "NAMES",
                    group -> String.join(", ", group.getNodesList())
                            + (group.getNodesCount() < group.getCount() ? ", ..." : ""));

    private Explanations() {}

    static List<String> lines(JobExplanation explanation, Clock clock) {
        Job job = explanation.getJob();
        if (job.getState() != Job.State.QUEUED) {
            String where = job.getNodesCount() == 0 || Outcome.isFinal(job)
                    ? ""
                    : " on " + String.join(", ", job.getNodesList());
            return List.of(("Job " + job.getId() + " is not waiting: it is " + job.getState() + where + ". "
                            + job.getMessage())
                    .strip());
        }
        List<String> lines = new ArrayList<>(new Details()
                .field("Job", job.getId())
                .field("Queue", job.getQueue())
                .field("Position", job.hasQueuePosition() ? job.getQueuePosition() : "")
                .field("Cause", Cells.choice(job.getWaitCause()))
                .field("Waiting", job.getWaitReason())
                .field("Estimated start", JobViews.estimate(job, clock))
                .field("No estimate", explanation.getNoEstimateReason())
                .fields("Waits for", JobViews.dependencies(explanation.getUnmetDependenciesList()))
                .field("Jobs ahead", String.join(", ", explanation.getJobsAheadList()))
                .field("Nodes kept for it", String.join(", ", explanation.getReservedNodesList()))
                .lines());
        if (explanation.getNodeGroupsCount() > 0) {
            lines.add("");
            lines.addAll(GROUPS.lines(explanation.getNodeGroupsList()));
        }
        return lines;
    }
}
