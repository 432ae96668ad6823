package io.tarn.kit.rules;

import static java.util.stream.Collectors.joining;

import io.tarn.api.v1.JobType;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import java.util.List;
import java.util.Optional;

/** Which types of job a pool takes. */
@Rule
public final class JobTypes {
    public static final List<JobType> ALL = List.of(JobType.TRAINING, JobType.INFERENCE, JobType.NOTEBOOK);

    private JobTypes() {}

    /** A pool's list: in order, and each once. */
    public static List<JobType> checked(List<JobType> asked) {
        if (asked.isEmpty() || !ALL.containsAll(asked)) {
            throw Refusal.invalid("jobTypes", "must be one or more of " + names(ALL) + ".");
        }
        return ALL.stream().filter(asked::contains).toList();
    }

    public static JobType orUsual(JobType asked) {
        return asked == JobType.JOB_TYPE_UNSPECIFIED ? JobType.TRAINING : asked;
    }

    /** A pool that was last heard of before pools had types lists none, and takes all. */
    public static Optional<Refusal> check(Pool pool, JobType asked) {
        JobType type = orUsual(asked);
        if (pool.getJobTypesCount() == 0 || pool.getJobTypesList().contains(type)) {
            return Optional.empty();
        }
        String allowed = names(pool.getJobTypesList());
        return Optional.of(new Refusal(
                        Reason.JOB_TYPE_NOT_ALLOWED,
                        "Pool " + Refusal.quote(pool.getName()) + " takes no " + type + " jobs, only " + allowed
                                + ". Give the job another type, or choose another pool.")
                .with("type", type)
                .with("allowed", allowed));
    }

    private static String names(List<JobType> types) {
        return types.stream().map(JobType::name).collect(joining(", "));
    }
}
