package io.tarn.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.smallrye.mutiny.Uni;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Transaction;
import io.tarn.kit.testing.RealServers;
import jakarta.inject.Inject;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** The kit's pipelined statements, against the real PostgreSQL. */
@QuarkusTest
@QuarkusTestResource(RealServers.class)
class SendingAheadTest {
    @Inject
    Database database;

    private final String id = UUID.randomUUID().toString();

    @Test
    void theNextStatementSeesWhatWasSentAheadEvenIfThatWasNeverPrepared() {
        assertThat(transact(this::find)).isEmpty();
        assertThat(transact(transaction -> {
                    var unused = transaction.sendAhead(
                            transaction.execute("insert into inbox values ($1, now()) -- " + id, id));
                    return find(transaction);
                }))
                .hasSize(1);
    }

    @Test
    void aFailureThatNobodyAskedAboutIsNoSuccess() {
        assertThatThrownBy(() -> transact(transaction -> transaction
                        .select("insert into inbox values ($1, now()) returning id", id)
                        .invoke(() -> fail(transaction))))
                .hasStackTraceContaining("division by zero");
        assertThat(transact(this::find)).isEmpty();
    }

    @Test
    void theFirstFailureIsTheOneThatIsReported() {
        assertThatThrownBy(() -> transact(transaction -> {
                    fail(transaction);
                    return find(transaction);
                }))
                .hasMessageContaining("division by zero");
    }

    private static void fail(Transaction transaction) {
        var unused = transaction.sendAhead(transaction.select("select 1 / $1::int", 0));
    }

    private Uni<List<Object[]>> find(Transaction transaction) {
        return transaction.select("select id from inbox where id = $1", id);
    }

    private List<Object[]> transact(Function<Transaction, Uni<List<Object[]>>> work) {
        return database.transact(work).await().indefinitely();
    }
}
