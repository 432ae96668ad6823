package io.tarn.job.jobs;

import com.google.protobuf.util.Durations;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.TaskArray;
import io.tarn.scheduler.model.Ticket;
import jakarta.persistence.Embeddable;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the scheduler needs of a job's request. */
@Embeddable
class Needs {
    String queue;
    int priority;
    int cpuMillis;
    long memoryBytes;
    int acceleratorMillis;
    String[] models;
    int nodeCount;
    boolean exclusive;
    String[] askedNodes;
    boolean trusted;
    String workdir;
    boolean contained;
    int maxRunning;

    @Nullable
    Long timeLimitMillis;

    Needs() {}

    Needs(SubmitJobRequest request, Demand demand) {
        this.queue = request.getQueue();
        this.priority = request.getPriority();
        this.cpuMillis = demand.cpuMillis();
        this.memoryBytes = demand.memoryBytes();
        this.acceleratorMillis = demand.acceleratorMillis();
        this.models = demand.models().stream().sorted().toArray(String[]::new);
        this.nodeCount = demand.nodeCount();
        this.exclusive = demand.exclusive();
        this.askedNodes = demand.askedNodes().stream().sorted().toArray(String[]::new);
        this.trusted = demand.trusted();
        this.workdir = demand.workdir();
        this.contained = demand.contained();
        this.maxRunning = request.getArray().getMaxRunning();
        this.timeLimitMillis = request.hasTimeLimit() ? Math.max(1, Durations.toMillis(request.getTimeLimit())) : null;
    }

    Demand demand() {
        return new Demand(
                cpuMillis,
                memoryBytes,
                acceleratorMillis,
                Set.of(models),
                nodeCount,
                exclusive,
                Set.of(askedNodes),
                trusted,
                workdir,
                contained);
    }

    Ticket ticket(String id, long sequence, String userName, @Nullable String arrayId, int requestBytes) {
        return new Ticket(
                id,
                sequence,
                priority,
                // Reservations name their users in lower case.
                new Account(queue, userName.toLowerCase(Locale.ROOT)),
                demand(),
                timeLimit(),
                arrayId == null ? TaskArray.NONE : new TaskArray(arrayId, maxRunning),
                requestBytes);
    }

    Duration timeLimit() {
        return timeLimitMillis == null ? Ticket.NO_TIME_LIMIT : Duration.ofMillis(timeLimitMillis);
    }
}
