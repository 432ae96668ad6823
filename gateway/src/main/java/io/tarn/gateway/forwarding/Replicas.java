package io.tarn.gateway.forwarding;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * One service's addresses. Calls stay with a replica until it fails, since that one has the pools in memory and the
 * agents' streams. Shared by all event loops.
 */
final class Replicas {
    private volatile List<HostAndPort> inTurn;

    /** @param text addresses with commas between them */
    Replicas(String setting, String text) {
        inTurn = Splitter.on(',')
                .trimResults()
                .splitToStream(text)
                .map(address -> parse(setting, address))
                .distinct()
                .toList();
    }

    private static HostAndPort parse(String setting, String text) {
        String problem = "%s must be host:port, or several with commas, and has '%s'.".formatted(setting, text);
        HostAndPort address;
        try {
            address = HostAndPort.fromString(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(problem, e);
        }
        if (!address.hasPort() || address.getHost().isEmpty()) {
            throw new IllegalArgumentException(problem);
        }
        return address;
    }

    /** The one in use comes first. */
    List<HostAndPort> inTurn() {
        return inTurn;
    }

    boolean areSeveral() {
        return inTurn.size() > 1;
    }

    /** Many calls may find the same failure, and only the first moves on. */
    synchronized void leave(HostAndPort failed) {
        if (inTurn.get(0).equals(failed)) {
            List<HostAndPort> next = new ArrayList<>(inTurn);
            Collections.rotate(next, -1);
            inTurn = List.copyOf(next);
        }
    }
}
