package io.tarn.scheduler;

import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.QueuePolicy;
import io.tarn.scheduler.model.TaskArray;
import io.tarn.scheduler.model.Ticket;
import java.time.Duration;
import java.util.Set;

/** A job before it is submitted. It asks for a GiB of memory unless told otherwise. */
final class Ask {
    static final long GIB = 1L << 30;

    private final int cpuMillis;
    private final int gpuMillis;
    private long memoryBytes = GIB;
    private Set<String> models = Set.of();
    private Set<String> askedNodes = Set.of();
    private int nodeCount = 1;
    private boolean exclusive;
    private boolean contained;
    private int priority;
    private String queue = QueuePolicy.DEFAULT;
    private String user = "user";
    private Duration timeLimit = Ticket.NO_TIME_LIMIT;
    private TaskArray array = TaskArray.NONE;

    Ask(double cpus, double gpus) {
        cpuMillis = (int) Math.round(cpus * 1000);
        gpuMillis = (int) Math.round(gpus * 1000);
    }

    static Ask cpus(double cpus) {
        return new Ask(cpus, 0);
    }

    static Ask gpus(double gpus) {
        return new Ask(1, gpus);
    }

    Ask gib(int gib) {
        memoryBytes = gib * GIB;
        return this;
    }

    Ask model(String... any) {
        models = Set.of(any);
        return this;
    }

    Ask on(String... nodes) {
        askedNodes = Set.of(nodes);
        return this;
    }

    Ask nodes(int count) {
        nodeCount = count;
        return this;
    }

    Ask exclusive() {
        exclusive = true;
        return this;
    }

    Ask contained() {
        contained = true;
        return this;
    }

    Ask priority(int value) {
        priority = value;
        return this;
    }

    Ask queue(String name) {
        queue = name;
        return this;
    }

    Ask by(String name) {
        user = name;
        return this;
    }

    Ask minutes(int limit) {
        timeLimit = Duration.ofMinutes(limit);
        return this;
    }

    Ask taskOf(String arrayId, int maxRunning) {
        array = new TaskArray(arrayId, maxRunning);
        return this;
    }

    Ticket ticket(String id, long sequence) {
        Demand demand = new Demand(
                cpuMillis, memoryBytes, gpuMillis, models, nodeCount, exclusive, askedNodes, true, "", contained);
        return new Ticket(id, sequence, priority, new Account(queue, user), demand, timeLimit, array, 100);
    }
}
