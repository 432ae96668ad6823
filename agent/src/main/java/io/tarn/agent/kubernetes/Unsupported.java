package io.tarn.agent.kubernetes;

import io.tarn.agent.v1.RunSpec;
import java.util.Optional;
import java.util.Set;

/** The runs that a pod cannot carry out as they were asked for. */
final class Unsupported {
    /** Anything else that a run sets is a demand which its pod would silently ignore. */
    private static final Set<String> UNDERSTOOD = Set.of(
            "run_id",
            "job_id",
            "project",
            "pool",
            "user_id",
            "user",
            "command",
            "environment",
            "cpu_millis",
            "memory_bytes",
            "accelerator_indexes",
            "accelerator_share",
            "time_limit",
            "number",
            "exclusive",
            "image",
            // The machine says that it does not enforce this.
            "container_engine_gib");

    private static final int WHOLE_ACCELERATOR = 1000;

    private Unsupported() {}

    /** Why it is refused, for the job's submitter. */
    static Optional<String> in(RunSpec run, PodOptions options) {
        if (!run.getUploadKey().isEmpty()) {
            return refusal("an upload: put the files in the image, or have the job fetch them");
        }
        if (!run.getWorkdir().isEmpty()) {
            return refusal("a workdir, as its pod mounts no shared storage");
        }
        if (run.getAcceleratorIndexesCount() > 0 && run.getAcceleratorShare() < WHOLE_ACCELERATOR) {
            return refusal("a share of an accelerator, as a pod gets whole ones");
        }
        if (run.getRank() > 0
                || !run.getEnvironmentOrDefault("TARN_NODE_COUNT", "1").equals("1")) {
            return refusal("several nodes, as an unprivileged pod cannot be reached at its node's address");
        }
        if (run.getImage().isEmpty() && options.image().isEmpty()) {
            return Optional.of("On Kubernetes a job needs an image. Give --image, as this agent has no default.");
        }
        if (!run.getUnknownFields().asMap().isEmpty()) {
            return Optional.of("The job asks for something that this Kubernetes agent is too old to know.");
        }
        return run.getAllFields().keySet().stream()
                .filter(field -> !UNDERSTOOD.contains(field.getName()))
                .findFirst()
                .flatMap(field -> refusal(
                        field.getName().startsWith("secret")
                                ? "secrets"
                                : field.getName().replace('_', ' ')));
    }

    private static Optional<String> refusal(String what) {
        return Optional.of("On Kubernetes a job cannot have " + what + ".");
    }
}
