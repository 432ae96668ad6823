package io.tarn.cli.demo;

import com.google.protobuf.util.Durations;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobArray;
import io.tarn.api.v1.JobResources;
import io.tarn.api.v1.JobType;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.cli.jobs.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A job of the demo, known by its name.
 *
 * @param request all but its project, pool and type
 */
record DemoJob(Part part, SubmitJobRequest request) {
    /** What it is there to show. */
    enum Part {
        RUNS,
        /** It finds no room, provided that those which run have started. */
        WAITS,
        ENDS,
        IS_CANCELLED;

        boolean lasts() {
            return this == RUNS || this == WAITS;
        }
    }

    /** Its time limit, a quarter over its length, gives the jobs behind it an estimated start. */
    static DemoJob of(Part part, String name, Duration length, String cpus, String memory, String gpus) {
        return new DemoJob(
                part,
                SubmitJobRequest.newBuilder()
                        .setName(name)
                        .addAllCommand(List.of("sleep", Long.toString(length.toSeconds())))
                        .setResources(JobResources.newBuilder()
                                .setCpu(cpus)
                                .setMemory(memory)
                                .setGpu(gpus))
                        .setTimeLimit(Durations.fromSeconds(Math.max(length.toSeconds() * 5 / 4, 600)))
                        .putEnvironment("TARN_SIMULATED_LOG_SECONDS", "5")
                        // Puts it ahead of an array's many tasks.
                        .setPriority(part == Part.WAITS ? 10 : 0)
                        .build());
    }

    String name() {
        return request.getName();
    }

    DemoJob in(DemoQueue queue) {
        return with(job -> job.setQueue(queue.name()));
    }

    DemoJob onNodes(int count) {
        return with(job -> job.setNodeCount(count));
    }

    DemoJob as(JobType type) {
        return with(job -> job.setType(type));
    }

    /** @param figure the end of a TARN_SIMULATED_ variable's name */
    DemoJob using(String figure, String peak) {
        return with(job -> job.putEnvironment("TARN_SIMULATED_" + figure, peak));
    }

    DemoJob oneAfterAnother(int tasks) {
        return with(job ->
                job.setArray(JobArray.newBuilder().setIndexes("1-" + tasks).setMaxRunning(1)));
    }

    /** One that lasts is needed again once it has ended; any other is needed once. */
    boolean isMissingFrom(List<Job> jobs) {
        return jobs.stream().noneMatch(job -> job.getName().equals(name()) && !(part.lasts() && Outcome.isFinal(job)));
    }

    /** Its type is by default the pool's first. */
    SubmitJobRequest requestIn(DemoPool pool) {
        return request.toBuilder()
                .setProject(pool.project())
                .setPool(pool.name())
                .setType(
                        request.getType() == JobType.JOB_TYPE_UNSPECIFIED
                                ? pool.jobTypes().get(0)
                                : request.getType())
                .build();
    }

    private DemoJob with(UnaryOperator<SubmitJobRequest.Builder> change) {
        return new DemoJob(part, change.apply(request.toBuilder()).build());
    }
}
