package io.tarn.pool.seats;

import io.tarn.api.v1.Node;
import io.tarn.api.v1.RemovalVerb;
import io.tarn.kit.rules.Rule;
import java.util.Optional;

/**
 * What the rules need to know of a seat that has not closed.
 *
 * @param node the name of the node that fills it
 * @param nodeState unspecified while it has no node
 * @param verb the one that would remove it now, or that is closing it
 * @param granted whether it is an inventory seat
 */
@Rule
public record SeatFacts(
        String id,
        String flavor,
        boolean closing,
        Optional<String> node,
        Node.State nodeState,
        RemovalVerb verb,
        boolean granted,
        boolean locked,
        boolean frozen) {
    public boolean isOpen() {
        return !closing;
    }

    public boolean isFilled() {
        return node.isPresent();
    }

    public boolean isWaiting() {
        return isOpen() && !isFilled();
    }

    /** Whether a node with a new name may be in it at any moment. */
    public boolean expectsNode() {
        return isWaiting() || nodeState == Node.State.REPLACING;
    }

    /** What a caller knows it by. */
    public String label() {
        return node.orElse(id);
    }
}
