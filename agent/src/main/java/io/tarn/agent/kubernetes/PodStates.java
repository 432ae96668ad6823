package io.tarn.agent.kubernetes;

import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.tarn.agent.v1.RunEnd;
import io.tarn.agent.v1.RunEnd.Cause;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a pod's status says of its run. */
final class PodStates {
    /** The kubelet would try again for ever. */
    private static final Set<String> HOPELESS_WAITS = Set.of(
            "InvalidImageName",
            "ErrImageNeverPull",
            "ErrImagePull",
            "ImagePullBackOff",
            "CreateContainerConfigError",
            "CreateContainerError");

    private static final Set<String> FAILED_STARTS = Set.of("StartError", "ContainerCannotRun");

    /** The kubelet makes up an exit code for a container that it has lost or never started. */
    private static final String UNKNOWN = "ContainerStatusUnknown";

    /** For which a deleted pod may outstay its grace period before its kubelet counts as gone. */
    private static final Duration OVERSTAY = Duration.ofMinutes(1);

    private PodStates() {}

    /** It holds nothing of its node any more. */
    static boolean isOver(Pod pod) {
        String phase = pod.getStatus().getPhase();
        return "Succeeded".equals(phase) || "Failed".equals(phase);
    }

    /** The job will write no more, although a container that the cluster has added may still run. */
    static boolean hasStopped(Pod pod) {
        return isOver(pod) || termination(pod).isPresent();
    }

    /** A watch can bring what is older than the answer to a request, and a job that has stopped never runs again. */
    static Pod later(@Nullable Pod known, Pod seen) {
        return known != null && hasStopped(known) && !hasStopped(seen) ? known : seen;
    }

    static boolean isStranded(Pod pod, Instant now) {
        return time(pod.getMetadata().getDeletionTimestamp())
                .filter(due -> now.isAfter(due.plus(OVERSTAY)))
                .isPresent();
    }

    static Optional<Instant> start(Pod pod) {
        return state(pod)
                .map(ContainerState::getRunning)
                .flatMap(running -> time(running.getStartedAt()))
                .or(() -> exit(pod).flatMap(exit -> time(exit.getStartedAt())));
    }

    /** Of a process that really ran. */
    static Optional<ContainerStateTerminated> exit(Pod pod) {
        return termination(pod).filter(end -> !UNKNOWN.equals(end.getReason()) && !isFailedStart(end));
    }

    static Optional<Instant> endTime(Pod pod) {
        return exit(pod).flatMap(exit -> time(exit.getFinishedAt()));
    }

    /** The cause and message, once the pod shows that its run will go no further. An interruption counts before an exit. */
    static Optional<RunEnd> ending(Pod pod) {
        PodStatus status = pod.getStatus();
        if ("DeadlineExceeded".equals(status.getReason())) {
            return end(Cause.TIME_LIMIT, "");
        }
        Optional<PodCondition> disruption = status.getConditions().stream()
                .filter(each -> each.getType().equals("DisruptionTarget") && "True".equals(each.getStatus()))
                .findFirst();
        // An eviction is announced before it is carried out, and may yet come to nothing.
        boolean deleted = pod.getMetadata().getDeletionTimestamp() != null;
        if (disruption.isPresent() && (deleted || hasStopped(pod))) {
            PodCondition why = disruption.get();
            return end(
                    Cause.LOST, Sentences.explained("Kubernetes evicted its pod", why.getReason(), why.getMessage()));
        }
        if (deleted) {
            return Optional.of(deletedByOthers());
        }
        if (isOver(pod) && (status.getReason() != null || termination(pod).isEmpty())) {
            return end(
                    Cause.LOST,
                    Sentences.explained("The kubelet ended its pod", status.getReason(), status.getMessage()));
        }
        return termination(pod).flatMap(PodStates::ending).or(() -> hopelessWait(pod));
    }

    static RunEnd deletedByOthers() {
        return end(Cause.LOST, "Its pod was deleted from the cluster.").orElseThrow();
    }

    /** Why it has not started. */
    static String delay(Pod pod, String start) {
        return waiting(pod)
                .map(wait -> Sentences.explained(start, wait.getReason(), wait.getMessage()))
                .orElse(start + ": the kubelet has not taken it up.");
    }

    private static Optional<RunEnd> ending(ContainerStateTerminated end) {
        if (isFailedStart(end)) {
            return end(
                    Cause.START_FAILED, Sentences.explained("Its container failed", end.getReason(), end.getMessage()));
        }
        if (UNKNOWN.equals(end.getReason())) {
            return end(Cause.LOST, "The kubelet has lost its container.");
        }
        return end(
                Cause.EXITED,
                "OOMKilled".equals(end.getReason()) ? "A process was killed for passing the job's memory limit." : "");
    }

    private static Optional<RunEnd> hopelessWait(Pod pod) {
        return waiting(pod)
                .filter(wait -> wait.getReason() != null && HOPELESS_WAITS.contains(wait.getReason()))
                // The kubelet's own limit on pulls passes by itself.
                .filter(wait -> !String.valueOf(wait.getMessage()).contains("pull QPS exceeded"))
                .flatMap(wait -> end(Cause.START_FAILED, delay(pod, "Its container cannot be made")));
    }

    private static boolean isFailedStart(ContainerStateTerminated end) {
        return end.getReason() != null && FAILED_STARTS.contains(end.getReason());
    }

    static Optional<RunEnd> end(Cause cause, String message) {
        return Optional.of(
                RunEnd.newBuilder().setCause(cause).setMessage(message).build());
    }

    private static Optional<ContainerStateWaiting> waiting(Pod pod) {
        return state(pod).map(ContainerState::getWaiting);
    }

    private static Optional<ContainerStateTerminated> termination(Pod pod) {
        return state(pod).map(ContainerState::getTerminated);
    }

    private static Optional<ContainerState> state(Pod pod) {
        return pod.getStatus().getContainerStatuses().stream()
                .filter(container -> container.getName().equals(RunPod.CONTAINER))
                .findFirst()
                .map(ContainerStatus::getState);
    }

    private static Optional<Instant> time(@Nullable String text) {
        return Optional.ofNullable(text).map(Instant::parse);
    }
}
