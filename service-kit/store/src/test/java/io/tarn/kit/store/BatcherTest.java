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
    private final Batcher<Integer, Integer> doubler = new Batcher<>((key, batch) -> {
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

    private CompletableFuture<Integer> submit(int number) {
        return doubler.submit("key", number).subscribeAsCompletionStage();
    }
}
