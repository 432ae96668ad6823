package io.tarn.kit.store;

import static java.util.Objects.requireNonNull;

import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.UniEmitter;
import io.tarn.kit.rules.Decision;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * Lets many requests share one commit. For each key one batch runs at a time, and what arrives meanwhile is the next
 * batch: a lone request waits for nothing, and batches grow with the load.
 */
public final class Batcher<I, O> {
    private static final int LARGEST_BATCH = 256;

    private final BiFunction<String, List<I>, Uni<List<Decision<O>>>> work;
    /** Has a key for as long as one of its batches runs. Guarded by itself. */
    private final Map<String, Queue<Waiting<I, O>>> lanes = new HashMap<>();

    /** The work answers each of a batch's requests, in their order. If it fails, they all do. */
    public Batcher(BiFunction<String, List<I>, Uni<List<Decision<O>>>> work) {
        this.work = work;
    }

    public Uni<O> submit(String key, I request) {
        Uni<Decision<O>> answer = Uni.createFrom().emitter(emitter -> {
            boolean idle;
            synchronized (lanes) {
                idle = !lanes.containsKey(key);
                lanes.computeIfAbsent(key, absent -> new ArrayDeque<>()).add(new Waiting<>(request, emitter));
            }
            if (idle) {
                runNext(key);
            }
        });
        return answer.map(Decision::orThrow);
    }

    private void runNext(String key) {
        List<Waiting<I, O>> batch = take(key);
        if (batch.isEmpty()) {
            return;
        }
        Uni.createFrom()
                .deferred(() ->
                        work.apply(key, batch.stream().map(Waiting::request).toList()))
                .eventually(() -> runNext(key))
                .subscribe()
                .with(
                        answers -> IntStream.range(0, batch.size())
                                .forEach(i -> batch.get(i).emitter().complete(answers.get(i))),
                        failure -> batch.forEach(waiting -> waiting.emitter().fail(failure)));
    }

    private List<Waiting<I, O>> take(String key) {
        List<Waiting<I, O>> batch = new ArrayList<>();
        synchronized (lanes) {
            Queue<Waiting<I, O>> lane = requireNonNull(lanes.get(key));
            while (!lane.isEmpty() && batch.size() < LARGEST_BATCH) {
                batch.add(lane.remove());
            }
            if (batch.isEmpty()) {
                lanes.remove(key);
            }
        }
        return batch;
    }

    private record Waiting<I, O>(I request, UniEmitter<? super Decision<O>> emitter) {}
}
