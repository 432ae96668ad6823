package io.tarn.kit.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.smallrye.mutiny.Uni;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Decision;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BatcherTest {
    private final List<List<Integer>> batches = new ArrayList<>();
    private final Deque<CompletableFuture<Void>> commits = new ArrayDeque<>();
    private final Batcher<Integer, Integer> doubler = new Batcher<>(Math::abs, (key, batch) -> {
        batches.add(batch);
        commits.add(new CompletableFuture<>());
        return Uni.createFrom()
                .completionStage(commits.getLast())
                .replaceWith(batch.stream()
                        .map(number -> number < 0
                                ? Decision.<Integer>refuse(Refusal.invalid("number", "is negative."))
                                : Decision.accept(2 * number))
                        .toList());
    });

    @Test
    void whatArrivesDuringABatchIsTheNextAndEachGetsItsOwnAnswer() {
        var answers = Stream.of(1, 2, -3, 4).map(this::submit).toList();
        commits.remove().complete(null);
        commits.remove().complete(null);

        assertThat(batches).containsExactly(List.of(1), List.of(2, -3, 4));
        assertThat(answers.get(1)).isCompletedWithValue(4);
        assertThat(answers.get(2)).isCompletedExceptionally();
        assertThat(answers.get(3)).isCompletedWithValue(8);
    }

    @Test
    void aFailedBatchFailsOnlyItsOwnRequests() {
        var first = submit(1);
        var second = submit(2);
        commits.remove().completeExceptionally(new IllegalStateException());
        commits.remove().complete(null);

        assertThat(first).isCompletedExceptionally();
        assertThat(second).isCompletedWithValue(4);
    }

    @Test
    void aRequestWhoseCallerHasGoneIsDropped() {
        var answers = Stream.of(1, 2, 3).map(this::submit).toList();
        answers.get(1).cancel(true);
        commits.remove().complete(null);

        assertThat(batches).containsExactly(List.of(1), List.of(3));
    }

    @Test
    void largeRequestsGoInSmallBatchesAndOnlySoManyMayWait() {
        var answers = Stream.generate(() -> 1 << 20).limit(34).map(this::submit).toList();
        assertThat(answers.get(32)).isNotDone();
        assertThat(answers.get(33)).isCompletedExceptionally();

        commits.remove().complete(null);
        assertThat(batches.get(1)).hasSize(4);
        assertThat(submit(1)).isNotDone();
    }

    private CompletableFuture<Integer> submit(int number) {
        return doubler.submit("key", number).subscribeAsCompletionStage();
    }
}
