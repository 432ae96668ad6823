package io.tarn.event.webhooks;

import io.tarn.kit.rules.Rule;
import java.time.Duration;

/**
 * How an attempt ended.
 *
 * @param status 0 if nothing answered
 * @param problem empty for a success
 * @param retryAfter how long the receiver asked to be left alone
 */
@Rule
record Answer(int status, String problem, Duration retryAfter) {
    static Answer none(String problem) {
        return new Answer(0, problem, Duration.ZERO);
    }

    static Answer of(int status, Duration retryAfter) {
        String problem = switch (status / 100) {
            case 2 -> "";
            case 3 -> "The receiver answered " + status + ". Redirects are not followed.";
            default -> "The receiver answered " + status + ".";
        };
        return new Answer(status, problem, retryAfter);
    }

    boolean succeeded() {
        return problem.isEmpty();
    }

    /** The receiver wants no more. */
    boolean gone() {
        return status == 410;
    }

    boolean overloaded() {
        return status == 429 || status == 502 || status == 504;
    }
}
