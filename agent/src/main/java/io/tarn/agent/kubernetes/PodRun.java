package io.tarn.agent.kubernetes;

import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.Pod;
import io.tarn.agent.v1.RunEnd;
import io.tarn.agent.v1.RunEnd.Cause;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run, from the request for its pod until that pod is gone. Confined to the agent's loop.
 *
 * <p>A pod is asked for once, after the run is in the journal. Whoever cannot tell what came of that, as after a restart or
 * a lost answer, only looks for it. If it is not there the run is lost, since it may have run and been deleted.
 */
final class PodRun {
    private static final Duration BETWEEN_ATTEMPTS = Duration.ofSeconds(1);
    private static final int TOO_MANY_REQUESTS = 429;
    private static final Set<Integer> REFUSALS = Set.of(400, 403, 404, 413, 422);

    final RunRecord record;
    final String podName;
    final LogCopy logCopy;

    private final Site site;
    private final Services services;
    private final PodLog log;

    private @Nullable Pod unsent;
    private @Nullable Pod pod;
    private String uncertainty = "";
    private Instant nextCall = Instant.EPOCH;
    private boolean calling;
    private boolean deleted;
    private boolean gone;
    private boolean ended;

    /** What a run needs of its machine. */
    interface Site {
        Services services();

        /** Whether the watch of the node's pods has this one, and so will tell what becomes of it. */
        boolean isWatched(String podName);

        boolean isNodeDown();

        void started(String runId, Instant time);

        void ended(RunEnd end);

        void notice(String sentence);
    }

    private interface Answer<T> {
        void take(T answer) throws IOException;
    }

    PodRun(Site site, RunRecord record, LogCopy logCopy) {
        this.site = site;
        this.services = site.services();
        this.record = record;
        this.logCopy = logCopy;
        this.podName = RunPod.name(record.id);
        this.log = new PodLog(services.loop(), services.cluster(), podName, logCopy, this::advance);
    }

    boolean hasEnded() {
        return ended;
    }

    /** Only once the run's entry in the journal is durable. */
    void create(Pod wanted) throws IOException {
        unsent = wanted;
        advance();
    }

    /** For a run whose pod has not been asked for. */
    void refuse(Cause cause, String message) throws IOException {
        gone = true;
        stop(cause, message);
    }

    void stop(Cause cause, String message) throws IOException {
        record.ends(cause, message);
        advance();
    }

    void see(Pod latest, boolean isDeleted) throws IOException {
        if (!ended) {
            gone |= isDeleted;
            note(latest);
            advance();
        }
    }

    private void note(Pod seen) throws IOException {
        Pod latest = PodStates.later(pod, seen);
        pod = latest;
        uncertainty = "";
        Optional<Instant> start = PodStates.start(latest);
        if (start.isPresent() && record.start().isEmpty()) {
            record.started(start.get());
            site.started(record.id, start.get());
        }
        Optional<RunEnd> ending = PodStates.ending(latest);
        if (ending.isPresent()) {
            record.ends(ending.get().getCause(), ending.get().getMessage());
        }
        Optional<ContainerStateTerminated> exit = PodStates.exit(latest);
        if (exit.isPresent()) {
            record.exited(exit.get().getExitCode());
        }
    }

    /** Takes whatever step is due. It is also called at intervals. */
    void advance() throws IOException {
        if (ended) {
            return;
        }
        Instant now = Instant.now();
        if (!gone && overdue(now).isPresent()) {
            call(now, () -> services.cluster().find(podName), found -> endIfOverdue(found, now), this::complain);
        }
        if (unsent != null && (calling || !record.isEnding())) {
            send(unsent, now);
            return;
        }
        if (!gone && !site.isWatched(podName)) {
            call(now, () -> services.cluster().find(podName), this::found, this::complain);
        }
        if (gone || (pod != null && PodStates.isStranded(pod, now) && site.isNodeDown())) {
            record.ends(
                    Cause.LOST,
                    uncertainty.isEmpty() ? PodStates.deletedByOthers().getMessage() : uncertainty);
            if (isLogDone(now, false)) {
                finish(now);
            }
        } else if (pod != null && PodStates.hasStopped(pod)) {
            clearAway(pod, now);
        } else if (pod != null) {
            record.start().ifPresent(start -> log.follow(now));
            if (record.isEnding()) {
                delete(now);
            }
        }
    }

    /** By the API's own word: the watch may be behind, or cut off, while the pod has started or finished in time. */
    private void endIfOverdue(Optional<Pod> found, Instant asked) throws IOException {
        if (found.isEmpty()) {
            gone = true;
        } else if (!ended) {
            note(found.get());
            Optional<RunEnd> end = overdue(asked);
            if (end.isPresent()) {
                record.ends(end.get().getCause(), end.get().getMessage());
            }
        }
    }

    private Optional<RunEnd> overdue(Instant now) {
        if (pod == null || record.isEnding()) {
            return Optional.empty();
        }
        if (record.deadline().filter(now::isAfter).isPresent()) {
            return PodStates.end(Cause.TIME_LIMIT, "");
        }
        Duration patience = services.pods().startTimeout();
        if (record.start().isEmpty() && now.isAfter(record.created().orElse(now).plus(patience))) {
            return PodStates.end(
                    site.isNodeDown() ? Cause.LOST : Cause.START_FAILED,
                    PodStates.delay(pod, "Its pod has not started in " + patience.toSeconds() + " seconds"));
        }
        return Optional.empty();
    }

    private void send(Pod wanted, Instant now) {
        call(now, () -> services.cluster().create(wanted), created -> unsent = null, failure -> {
            int status = Cluster.statusOf(failure);
            // The one answer after which the pod is surely not there, and worth asking for again.
            if (status == TOO_MANY_REQUESTS) {
                return;
            }
            unsent = null;
            if (REFUSALS.contains(status)) {
                gone = true;
                record.ends(Cause.START_FAILED, "Kubernetes refused its pod: " + Cluster.describe(failure));
            } else {
                uncertainty = "Its pod could not be made: " + Cluster.describe(failure);
            }
        });
    }

    private void found(Optional<Pod> found) throws IOException {
        nextCall = Instant.now().plus(BETWEEN_ATTEMPTS);
        if (found.isEmpty()) {
            gone = true;
        } else if (!site.isWatched(podName)) {
            see(found.get(), false);
        }
    }

    /** The log goes with the pod, and the node has room for the next pod only when this one is over. */
    private void clearAway(Pod stopped, Instant now) {
        if (!isLogDone(now, true)) {
            return;
        }
        if (deleted && PodStates.isOver(stopped)) {
            finish(now);
        } else {
            delete(now);
        }
    }

    private boolean isLogDone(Instant now, boolean readable) {
        return record.start().isEmpty() || log.finish(now, readable);
    }

    private void delete(Instant now) {
        if (!deleted) {
            call(now, () -> services.cluster().delete(podName), done -> deleted = true, this::complain);
        }
    }

    private void finish(Instant now) {
        ended = true;
        RunEnd end =
                record.end(Optional.ofNullable(pod).flatMap(PodStates::endTime).orElse(now));
        String shortfall = record.start().flatMap(start -> log.shortfall()).orElse("");
        site.ended(end.toBuilder()
                .setMessage((end.getMessage() + " " + shortfall).strip())
                .build());
    }

    private void complain(Throwable failure) {
        site.notice("A request about a pod failed, and will be made again: " + Cluster.describe(failure));
    }

    /** Does nothing while another call is under way, or too soon after one. */
    private <T> void call(
            Instant now, Supplier<CompletableFuture<T>> request, Answer<T> success, Answer<Throwable> failed) {
        if (calling || now.isBefore(nextCall)) {
            return;
        }
        calling = true;
        var unused = request.get()
                .whenComplete((answer, failure) -> services.loop().execute(() -> {
                    calling = false;
                    if (failure == null) {
                        success.take(answer);
                    } else {
                        nextCall = Instant.now().plus(BETWEEN_ATTEMPTS);
                        failed.take(failure);
                    }
                    advance();
                }));
    }
}
