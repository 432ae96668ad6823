package io.tarn.pool;

import io.tarn.kit.store.Database;
import io.tarn.kit.testing.TestClock;
import io.tarn.pool.pools.Deadlines;
import jakarta.inject.Singleton;
import java.time.Instant;

/** Moves the service's clock about in the past, where the test's tokens have not yet expired. */
@Singleton
final class Calendar {
    private final TestClock clock;
    private final Deadlines deadlines;
    private final Database database;

    Calendar(TestClock clock, Deadlines deadlines, Database database) {
        this.clock = clock;
        this.deadlines = deadlines;
        this.database = database;
    }

    Instant goTo(String time) {
        return goTo(Instant.parse(time));
    }

    /** Returns once all that is due then has been done. */
    Instant goTo(Instant time) {
        clock.stopAt(time);
        boolean more = true;
        while (more) {
            more = deadlines.actOnDue().await().indefinitely();
        }
        return time;
    }

    /** Stops what is still running, which would otherwise be charged for every hour up to the present. */
    void forget(String project) {
        sql("update meter set due_time = null where project = '" + project + "'");
        sql("update pool set due_time = null where project = '" + project + "'");
        sql("update account set open_month = '9999-01' where project = '" + project + "'");
        clock.reset();
    }

    void sql(String statement) {
        database.transact(transaction -> transaction.execute(statement)).await().indefinitely();
    }
}
