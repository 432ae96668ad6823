package io.tarn.kit.pools;

import io.smallrye.mutiny.Uni;
import java.time.Duration;

/**
 * A caller can learn of a node from node-service a moment before another service does. So a refusal that a seat's being
 * filled could overturn is tried again for a second before it stands.
 */
public final class NodeLag {
    private static final Duration PAUSE = Duration.ofMillis(250);

    private NodeLag() {}

    public static <T> Uni<T> tolerate(Uni<T> attempt) {
        Uni<T> afterPause =
                Uni.createFrom().voidItem().onItem().delayIt().by(PAUSE).chain(() -> attempt);
        return attempt.onFailure(WaitingSeats::areNotedOn)
                .recoverWithUni(
                        afterPause.onFailure(WaitingSeats::areNotedOn).retry().atMost(3));
    }
}
