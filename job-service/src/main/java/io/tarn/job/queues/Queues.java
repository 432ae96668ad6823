package io.tarn.job.queues;

import com.google.protobuf.Message;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.CreateQueueRequest;
import io.tarn.api.v1.DeleteQueueRequest;
import io.tarn.api.v1.GetQueueRequest;
import io.tarn.api.v1.ListQueueNodesRequest;
import io.tarn.api.v1.ListQueueNodesResponse;
import io.tarn.api.v1.ListQueuesRequest;
import io.tarn.api.v1.ListQueuesResponse;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Queue;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.UpdateQueueRequest;
import io.tarn.contracts.Refusal;
import io.tarn.job.jobs.PoolWriters;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Page;
import io.tarn.kit.pools.KnownPools;
import io.tarn.scheduler.model.AccountUse;
import io.tarn.scheduler.model.Amounts;
import io.tarn.scheduler.model.QueuePolicy;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

@Singleton
final class Queues {
    private static final int MOST_QUEUES = 100;

    private final KnownPools pools;
    private final PoolWriters writers;
    private final RuleChanges changes;

    Queues(KnownPools pools, PoolWriters writers, RuleChanges changes) {
        this.pools = pools;
        this.writers = writers;
        this.changes = changes;
    }

    Uni<Queue> create(Call call, CreateQueueRequest request) {
        QueueRules queue = QueueRules.of(QueueNames.checked(request.getName()), request.getSettings());
        return change(call, request, (pool, queues) -> {
            if (queues.containsKey(request.getName())) {
                throw new Refusal(
                                Reason.ALREADY_EXISTS,
                                "The pool already has a queue " + Refusal.quote(request.getName()) + ".")
                        .with("queue", request.getName());
            }
            if (queues.size() >= MOST_QUEUES) {
                throw Refusal.overLimit("queues a pool", MOST_QUEUES);
            }
            pool.requireNodes(queue.settings().getNodesList());
            return save(pool, queue, "created");
        });
    }

    Uni<Queue> update(Call call, UpdateQueueRequest request) {
        return change(call, request, (pool, queues) -> {
            QueueRules before = named(queues, request.getQueue());
            QueueRules after = QueueRules.of(
                    request.getQueue(),
                    QueueEdits.apply(before.settings(), request.getSettings(), request.getUpdateMask()));
            // A node that has left the pool stays named, as a queue that named none would have them all.
            Set<String> named = before.policy().nodes();
            pool.requireNodes(after.settings().getNodesList().stream()
                    .filter(node -> !named.contains(node))
                    .toList());
            return save(pool, after, "changed");
        });
    }

    Uni<Queue> delete(Call call, DeleteQueueRequest request) {
        String name = request.getQueue();
        return change(call, request, (pool, queues) -> {
            QueueRules queue = named(queues, name);
            requireUnused(
                    name, pool.scheduler().use(name, pool.transaction().now()).get(0));
            pool.announce("Queue", name, "deleted");
            return pool.transaction()
                    .execute("delete from queue where pool_id = $1 and name = $2", pool.id(), name)
                    .replaceWith(queue);
        });
    }

    Uni<Queue> get(Call call, GetQueueRequest request) {
        return look(call, request.getProject(), request.getPool(), request.getQueue(), QueueViews::describe);
    }

    Uni<ListQueueNodesResponse> listNodes(Call call, ListQueueNodesRequest request) {
        Page page = Page.of(
                request.getPageSize(),
                request.getPageToken(),
                "queue nodes",
                request.toBuilder().clearPageSize().clearPageToken().build());
        Set<Node.Condition> wanted = Set.copyOf(request.getConditionList());
        return look(
                        call,
                        request.getProject(),
                        request.getPool(),
                        request.getQueue(),
                        (views, queue) -> views.nodeNames(request.getQueue(), wanted, request.getName()))
                .map(names -> names.stream()
                        .filter(name -> name.compareTo(page.afterText()) > 0)
                        .toList())
                .map(names -> page.slice(names, name -> name))
                .map(slice -> ListQueueNodesResponse.newBuilder()
                        .addAllNodes(slice.items())
                        .setNextPageToken(slice.nextPageToken())
                        .build());
    }

    private <T> Uni<T> look(
            Call call, String project, String pool, String queue, BiFunction<QueueViews, QueueRules, T> view) {
        return pools.idOf(call, project, pool)
                .chain(poolId -> writers.read(
                        poolId,
                        (transaction, scheduler) -> PoolRules.queuesOf(transaction.session(), poolId)
                                .map(queues -> Optional.ofNullable(queues.get(queue))
                                        .map(found -> view.apply(
                                                new QueueViews(project, pool, scheduler, transaction.now()), found)))))
                .map(found -> found.orElseThrow(() -> Refusal.notFound("queue", queue)));
    }

    Uni<ListQueuesResponse> list(Call call, ListQueuesRequest request) {
        return pools.idOf(call, request.getProject(), request.getPool()).chain(poolId -> {
            Page page = Page.of(request.getPageSize(), request.getPageToken(), "queues", poolId);
            return writers.read(poolId, (transaction, scheduler) -> {
                        QueueViews views =
                                new QueueViews(request.getProject(), request.getPool(), scheduler, transaction.now());
                        return PoolRules.queuesOf(transaction.session(), poolId)
                                .map(queues -> queues.values().stream()
                                        .filter(queue -> queue.policy().name().compareTo(page.afterText()) > 0)
                                        .limit(page.fetchSize())
                                        .map(views::describe)
                                        .toList());
                    })
                    .map((List<Queue> queues) -> page.slice(queues, Queue::getName, Queue::getSerializedSize))
                    .map(slice -> ListQueuesResponse.newBuilder()
                            .addAllQueues(slice.items())
                            .setNextPageToken(slice.nextPageToken())
                            .build());
        });
    }

    private Uni<Queue> change(
            Call call, Message request, BiFunction<HeldPool, Map<String, QueueRules>, Uni<QueueRules>> change) {
        return changes.make(
                call,
                request,
                Queue.parser(),
                held -> PoolRules.queuesOf(held.transaction().session(), held.id())
                        .chain(queues -> change.apply(held, queues)),
                (held, queue) -> new QueueViews(
                                held.pool().getProject(),
                                held.pool().getName(),
                                held.scheduler(),
                                held.transaction().now())
                        .describe(queue));
    }

    private static Uni<QueueRules> save(HeldPool pool, QueueRules queue, String verb) {
        pool.announce("Queue", queue.policy().name(), verb);
        return new QueueRow(pool.id(), queue.policy().name(), queue.settings())
                .save(pool.transaction())
                .replaceWith(queue);
    }

    private static QueueRules named(Map<String, QueueRules> queues, String name) {
        return Optional.ofNullable(queues.get(name)).orElseThrow(() -> Refusal.notFound("queue", name));
    }

    private static void requireUnused(String name, AccountUse use) {
        if (name.equals(QueuePolicy.DEFAULT)) {
            throw new Refusal(
                    Reason.QUEUE_IN_USE, "Every pool has a default queue. It can be changed, but not deleted.");
        }
        long jobs = use.queued() + use.held().jobs();
        if (jobs > 0) {
            throw new Refusal(
                            Reason.QUEUE_IN_USE,
                            "Queue " + Refusal.quote(name) + " has " + Amounts.count(jobs, "unfinished job")
                                    + ". It can be deleted once they have ended or been cancelled.")
                    .with("jobCount", jobs);
        }
    }
}
