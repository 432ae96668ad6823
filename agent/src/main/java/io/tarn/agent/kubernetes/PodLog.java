package io.tarn.agent.kubernetes;

import io.tarn.agent.session.Loop;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Keeps a {@link LogCopy} up with its pod's log. Confined to the agent's loop. */
final class PodLog {
    private static final Duration BETWEEN_READINGS = Duration.ofSeconds(1);

    /** A connection that has died in silence holds a log up for no longer than this. */
    private static final Duration LONGEST_READING = Duration.ofMinutes(5);

    /** For the rest of the log, once the job has stopped. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Loop loop;
    private final Cluster cluster;
    private final String pod;
    private final LogCopy copy;
    private final Loop.Task progress;

    private @Nullable CompletableFuture<Void> reading;
    private @Nullable Instant giveUp;
    private Instant nextReading = Instant.EPOCH;
    private boolean followedToEnd;
    private boolean whole;
    private String problem = "its pod was gone.";

    /** @param progress is run when a reading has come to its end */
    PodLog(Loop loop, Cluster cluster, String pod, LogCopy copy, Loop.Task progress) {
        this.loop = loop;
        this.cluster = cluster;
        this.pod = pod;
        this.copy = copy;
        this.progress = progress;
    }

    /** To be called again and again while the job runs. */
    void follow(Instant now) {
        if (reading == null && !now.isBefore(nextReading)) {
            read(true);
        }
    }

    /** To be called, once the job has stopped, until it says that the copy will grow no more. */
    boolean finish(Instant now, boolean readable) {
        if (giveUp == null) {
            giveUp = now.plus(PATIENCE);
        }
        boolean late = now.isAfter(giveUp);
        if (reading != null && late) {
            reading.completeExceptionally(new IOException("the kubelet took too long"));
        }
        if (reading != null) {
            return false;
        }
        if (whole || late || !readable) {
            return true;
        }
        if (!now.isBefore(nextReading)) {
            read(false);
        }
        return false;
    }

    /** After {@link #finish}: a sentence if the copy may lack its end. */
    Optional<String> shortfall() {
        return whole || followedToEnd ? Optional.empty() : Optional.of("The end of its log may be missing: " + problem);
    }

    private void read(boolean follow) {
        Instant since = copy.latestTime();
        reading = cluster.readLog(pod, since, follow, copy.newReading());
        var unused = reading.orTimeout(LONGEST_READING.toSeconds(), TimeUnit.SECONDS)
                .whenComplete((done, failure) -> loop.execute(() -> ended(follow, failure)));
    }

    private void ended(boolean followed, @Nullable Throwable failure) throws IOException {
        copy.endReading();
        reading = null;
        followedToEnd = followed ? failure == null : followedToEnd;
        whole = !followed && failure == null;
        problem = failure == null ? problem : Cluster.describe(failure);
        boolean atOnce = failure == null && giveUp != null;
        nextReading = atOnce ? Instant.EPOCH : Instant.now().plus(BETWEEN_READINGS);
        progress.run();
    }
}
