package io.tarn.kit.store;

import com.google.common.base.Throwables;
import io.vertx.core.VertxException;
import io.vertx.core.impl.NoStackTraceThrowable;
import io.vertx.sqlclient.DatabaseException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells failures that pass from failures that are faults. */
final class DatabaseFailures {
    /** Connection exceptions, exhausted resources, shutdowns, and a transaction that was ended for standing idle. */
    private static final Pattern OUTAGE = Pattern.compile("(08|53|57P|25P03).*");

    private static final String DEADLOCK = "40P01";

    private DatabaseFailures() {}

    static boolean isOutage(Throwable failure) {
        // The Vert.x client reports a closed connection and a pool time-out with its two general types.
        Throwable root = Throwables.getRootCause(failure);
        return root instanceof IOException
                || root instanceof VertxException
                || root instanceof NoStackTraceThrowable
                || states(failure).anyMatch(OUTAGE.asMatchPredicate());
    }

    static boolean isDeadlock(Throwable failure) {
        return states(failure).anyMatch(DEADLOCK::equals);
    }

    private static Stream<String> states(Throwable failure) {
        return Throwables.getCausalChain(failure).stream().flatMap(cause -> {
            if (cause instanceof DatabaseException reactive) {
                return Stream.ofNullable(reactive.getSqlState());
            }
            return cause instanceof SQLException converted
                    ? Stream.ofNullable(converted.getSQLState())
                    : Stream.empty();
        });
    }
}
