package io.tarn.kit.events;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.DeadLetter;
import io.tarn.api.v1.DiscardDeadLetterRequest;
import io.tarn.api.v1.GetDeadLetterRequest;
import io.tarn.api.v1.ListDeadLettersRequest;
import io.tarn.api.v1.ListDeadLettersResponse;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.ReplayDeadLetterRequest;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Page;
import io.tarn.kit.store.Chores;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Transaction;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.function.BiFunction;

/** What a platform-admin can do with the records that this service has set aside. */
@Singleton
final class DeadLetters {
    private static final Duration RESOLVED_ARE_KEPT = Duration.ofDays(30);

    private final Database database;
    private final Inbox inbox;

    DeadLetters(Database database, Inbox inbox, Chores chores) {
        this.database = database;
        this.inbox = inbox;
        chores.forget("dead_letter", "resolve_time", RESOLVED_ARE_KEPT);
    }

    Uni<ListDeadLettersResponse> list(ListDeadLettersRequest request) {
        Page page = Page.of(request.getPageSize(), request.getPageToken(), "deadLetters", request.getService());
        return database.transact(transaction -> DeadLetterRows.waiting(transaction, page))
                .map(slice -> ListDeadLettersResponse.newBuilder()
                        .addAllDeadLetters(slice.items())
                        .setNextPageToken(slice.nextPageToken())
                        .build());
    }

    Uni<DeadLetter> get(GetDeadLetterRequest request) {
        return database.transact(transaction -> DeadLetterRows.lock(transaction, request.getDeadLetter()));
    }

    Uni<DeadLetter> replay(ReplayDeadLetterRequest request) {
        return resolve(request.getDeadLetter(), DeadLetter.State.REPLAYED, (transaction, letter) -> {
            if (letter.getOvertaken() && !request.getForce()) {
                throw new Refusal(
                        Reason.DEAD_LETTER_OVERTAKEN,
                        "A later record with the same topic and key has been read, so this one could put an old fact"
                                + " over a newer one. Discard it, or replay it with force if it still holds.");
            }
            DeadLetter mended = request.getData().isEmpty()
                    ? letter
                    : letter.toBuilder().setData(request.getData()).build();
            return inbox.replay(transaction, DeadLetterRows.toRecord(mended));
        });
    }

    Uni<DeadLetter> discard(DiscardDeadLetterRequest request) {
        return resolve(
                request.getDeadLetter(),
                DeadLetter.State.DISCARDED,
                (transaction, letter) -> Uni.createFrom().voidItem());
    }

    private Uni<DeadLetter> resolve(
            String id, DeadLetter.State state, BiFunction<Transaction, DeadLetter, Uni<Void>> step) {
        return database.transact(transaction -> DeadLetterRows.lock(transaction, id)
                        .chain(letter -> letter.getState() == DeadLetter.State.WAITING
                                ? step.apply(transaction, letter)
                                        .chain(() -> DeadLetterRows.resolve(transaction, letter, state))
                                : Uni.createFrom().item(letter)))
                .map(letter -> letter.toBuilder().clearData().build());
    }
}
