package io.tarn.agent.runs;

import io.tarn.agent.files.Uploads;
import io.tarn.agent.v1.RunEnd;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A run whose end has not been stored. Confined to the agent's loop. */
final class Run {
    final String id;
    final String project;
    final RunLog log;

    /** Completes when its processes are gone. */
    final CompletableFuture<RunEnd> end = new CompletableFuture<>();

    /** Set while it waits for its upload. */
    Uploads.@Nullable Fetch upload;

    boolean stopAsked;

    /** When it was handed to a keeper. */
    @Nullable
    Instant launched;

    /** Its process has begun, and node-service has not stored that. */
    boolean startUnreported;

    Run(String id, String project, RunLog log) {
        this.id = id;
        this.project = project;
        this.log = log;
    }
}
