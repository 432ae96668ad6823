package io.tarn.job.queues;

import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;
import java.util.regex.Pattern;

/** The names of queues and reservations. They are freer than a pool's, so that Slurm's partitions can keep theirs. */
@Rule
public final class QueueNames {
    private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9_-]{0,31}");

    private QueueNames() {}

    public static String checked(String name) {
        if (!NAME.matcher(name).matches()) {
            throw Refusal.invalid(
                    "name",
                    "must be 1 to 32 lowercase letters, digits, hyphens and underscores, and start with a letter or digit; "
                            + Refusal.quote(name) + " is not.");
        }
        return name;
    }
}
