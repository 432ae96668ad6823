package io.tarn.kit.store;

import static java.util.Objects.requireNonNull;

import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.UniEmitter;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Decision;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * Lets many requests share one commit. For each key one batch runs at a time, and what arrives meanwhile is the next
 * batch: a lone request waits for nothing, and batches grow with the load. What may wait is bounded, and a request whose
 * caller has given up before its turn is dropped.
 */
public final class Batcher<I, O> {
    private static final int LARGEST_BATCH = 256;
    private static final int BATCH_BYTES = 4 << 20;
    private static final int WAITING_BYTES = 32 << 20;
    /** About what a waiting call holds beside its request. */
    private static final int BYTES_A_CALL = 4 << 10;

    private final BiFunction<String, List<I>, Uni<List<Decision<O>>>> work;
    private final ToIntFunction<I> bytes;
    /** Has a key for as long as one of its batches runs. Guarded by itself. */
    private final Map<String, Queue<Waiting<I, O>>> lanes = new HashMap<>();

    private long waitingBytes;

    /** The work answers each of a batch's requests, in their order. If it fails, they all do. */
    public Batcher(ToIntFunction<I> bytes, BiFunction<String, List<I>, Uni<List<Decision<O>>>> work) {
        this.bytes = bytes;
        this.work = work;
    }

    public Uni<O> submit(String key, I request) {
        Uni<Decision<O>> answer = Uni.createFrom().emitter(emitter -> {
            Waiting<I, O> waiting =
                    new Waiting<>(request, BYTES_A_CALL + bytes.applyAsInt(request), emitter, new AtomicBoolean());
            emitter.onTermination(() -> waiting.over().set(true));
            boolean idle;
            synchronized (lanes) {
                if (waitingBytes >= WAITING_BYTES) {
                    throw new Refusal(Reason.UNAVAILABLE, "Too many requests are waiting. Try again.");
                }
                waitingBytes += waiting.bytes();
                idle = !lanes.containsKey(key);
                lanes.computeIfAbsent(key, absent -> new ArrayDeque<>()).add(waiting);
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
            int batchBytes = 0;
            while (!lane.isEmpty() && batch.size() < LARGEST_BATCH && batchBytes < BATCH_BYTES) {
                Waiting<I, O> next = lane.remove();
                waitingBytes -= next.bytes();
                if (!next.over().get()) {
                    batch.add(next);
                    batchBytes += next.bytes();
                }
            }
            if (batch.isEmpty()) {
                lanes.remove(key);
            }
        }
        return batch;
    }

    private record Waiting<I, O>(I request, int bytes, UniEmitter<? super Decision<O>> emitter, AtomicBoolean over) {}
}
