package io.tarn.job.queues;

import io.tarn.api.v1.JobResources;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Queue;
import io.tarn.api.v1.QueueUse;
import io.tarn.contracts.Quantities;
import io.tarn.kit.rules.Conditions;
import io.tarn.kit.rules.Rule;
import io.tarn.scheduler.Scheduler;
import io.tarn.scheduler.model.AccountUse;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A pool's queues as callers see them at one moment. */
@Rule
final class QueueViews {
    private final String project;
    private final String pool;
    private final Scheduler scheduler;
    private final Instant now;
    private final Map<String, Node.Condition> conditions;

    QueueViews(String project, String pool, Scheduler scheduler, Instant now) {
        this.project = project;
        this.pool = pool;
        this.scheduler = scheduler;
        this.now = now;
        this.conditions = NodeConditions.of(scheduler.offers(), scheduler.placements());
    }

    Queue describe(QueueRules queue) {
        String name = queue.policy().name();
        List<QueueUse> uses =
                scheduler.use(name, now).stream().map(QueueViews::describe).toList();
        return Queue.newBuilder()
                .setName(name)
                .setPool(pool)
                .setSettings(queue.settings())
                .setConditionCounts(
                        Conditions.count(project, pool, nodesOf(name).map(Map.Entry::getValue)))
                .setUse(uses.get(0))
                .addAllUsers(uses.subList(1, uses.size()))
                .build();
    }

    /** The names of a queue's nodes, in order. With no conditions, any will do. */
    List<String> nodeNames(String queue, Collection<Node.Condition> wanted, String partOfName) {
        String part = partOfName.toLowerCase(Locale.ROOT);
        return nodesOf(queue)
                .filter(node -> wanted.isEmpty() || wanted.contains(node.getValue()))
                .map(Map.Entry::getKey)
                .filter(name -> name.contains(part))
                .sorted()
                .toList();
    }

    private Stream<Map.Entry<String, Node.Condition>> nodesOf(String queue) {
        return conditions.entrySet().stream().filter(node -> scheduler.mayUse(queue, node.getKey()));
    }

    private static QueueUse describe(AccountUse use) {
        return QueueUse.newBuilder()
                .setUser(use.account().user())
                .setQueuedJobs(use.queued())
                .setRunningJobs((int) use.held().jobs())
                .setHeld(JobResources.newBuilder()
                        .setCpu(Quantities.formatMillis(use.held().cpuMillis()))
                        .setMemory(Quantities.formatBytes(use.held().memoryBytes()))
                        .setGpu(Quantities.formatMillis(use.held().acceleratorMillis())))
                .setRecentShare(use.recentShare())
                .build();
    }
}
