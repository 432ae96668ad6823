package io.tarn.system.faults.checks;

import io.tarn.system.faults.history.Act;
import io.tarn.system.faults.history.Attempt;
import io.tarn.system.faults.history.Fault;
import io.tarn.system.faults.history.History;
import io.tarn.system.faults.history.Request;
import java.time.Instant;
import java.util.function.Consumer;

/** Callers got an answer in time: a result, a due refusal or a 503, and never a success that could not have been stored. */
final class Answers {
    /** For the gateway's look-up of the pool, which takes up to a second, and for a busy machine. */
    static final long MARGIN_MILLIS = 5_000;

    private Answers() {}

    static void check(History history, Consumer<String> report) {
        for (Request request : history.requests()) {
            for (Attempt attempt : request.attempts()) {
                if (!isDue(history, request.act(), attempt)) {
                    report.accept(request + " got " + attempt.status() + " " + attempt.reply());
                }
                long waited = waited(history, attempt);
                if (waited > request.act().deadlineSeconds * 1000L + MARGIN_MILLIS) {
                    report.accept(
                            request + " hung for " + waited + " ms from " + Instant.ofEpochMilli(attempt.start()));
                }
                if (request.act().changes() && attempt.status() == 200 && isWithinDatabasePause(history, attempt)) {
                    report.accept(request + " succeeded while PostgreSQL stood still");
                }
            }
            if (request.attempts().stream().noneMatch(Attempt::answered)) {
                report.accept(request + " was never answered");
            }
        }
    }

    private static boolean isDue(History history, Act act, Attempt attempt) {
        return switch (attempt.status()) {
            case 200 -> true;
            case 503 -> attempt.reason().equals("UNAVAILABLE");
            case 0 -> history.faults(Fault.Kind.KILL, "gateway").anyMatch(kill -> kill.overlaps(attempt));
            default -> act.mayBeRefused(attempt.reason());
        };
    }

    /** A gateway that stands still can tell nobody anything, so that time does not count. */
    private static long waited(History history, Attempt attempt) {
        return attempt.end()
                - attempt.start()
                - history.faults(Fault.Kind.PAUSE, "gateway")
                        .mapToLong(pause -> pause.millisDuring(attempt))
                        .sum();
    }

    private static boolean isWithinDatabasePause(History history, Attempt attempt) {
        return history.faults(Fault.Kind.PAUSE, "postgres")
                .anyMatch(pause -> pause.start() < attempt.start() && attempt.end() < pause.end());
    }
}
