package io.tarn.agent.files;

import io.tarn.agent.host.Disk;
import io.tarn.agent.journal.Journal;
import io.tarn.agent.session.Loop;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Deletes runs' folders, on a thread of its own, since that can take long. */
public final class Housekeeping implements AutoCloseable {
    private static final Duration SHORTEST_PERIOD = Duration.ofSeconds(1);
    private static final Duration LONGEST_PERIOD = Duration.ofHours(1);

    /** A run's id is remembered for longer than any request to start it can be under way. */
    private static final Duration SHORTEST_MEMORY = Duration.ofDays(1);

    private final WorkFolder folders;
    private final Journal journal;
    private final Consumer<String> log;
    private final Loop loop;

    public Housekeeping(WorkFolder folders, Journal journal, Consumer<String> log, Consumer<Throwable> failures) {
        this.folders = folders;
        this.journal = journal;
        this.log = log;
        this.loop = new Loop("housekeeping", failures);
    }

    public void keepFor(Duration retention) {
        Duration period = Collections.max(
                List.of(SHORTEST_PERIOD, Collections.min(List.of(LONGEST_PERIOD, retention.dividedBy(10)))));
        Duration memory = Collections.max(List.of(SHORTEST_MEMORY, retention));
        repeat(period, () -> {
            Instant oldest = Instant.now().minus(retention);
            folders.deleteIf(journal, entry -> entry.stored() && entry.changed().isBefore(oldest));
        });
        repeat(LONGEST_PERIOD, () -> journal.prune(Instant.now().minus(memory)));
    }

    /**
     * Deletes the folders of these projects' runs that have ended.
     *
     * @param ended runs known to have, though on a full disk the journal may not say so
     */
    public CompletableFuture<Void> wipe(Predicate<String> projects, List<String> ended) {
        CompletableFuture<Void> wiped = new CompletableFuture<>();
        loop.execute(() -> {
            try {
                folders.deleteIf(
                        journal,
                        entry -> projects.test(entry.project())
                                && (entry.stored() || entry.end().isPresent() || ended.contains(entry.runId())));
                wiped.complete(null);
            } catch (IOException e) {
                wiped.completeExceptionally(e);
            }
        });
        return wiped;
    }

    @Override
    public void close() {
        loop.close();
    }

    private void repeat(Duration period, Loop.Task task) {
        loop.repeat(period, () -> {
            try {
                task.run();
            } catch (IOException e) {
                log.accept("Old runs are not being cleared away: " + Disk.describe(e) + ".");
            }
        });
    }
}
