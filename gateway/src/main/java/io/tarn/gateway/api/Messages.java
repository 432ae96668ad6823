package io.tarn.gateway.api;

import com.google.protobuf.Message;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.Optional;

/** One direction of a call. A message is read only when it is asked for, so the slower side sets the pace. */
@FunctionalInterface
public interface Messages {
    int LARGEST_REQUEST_BYTES = 4 * 1024 * 1024;

    /** Empty at the end. Ask for one at a time. */
    Uni<Optional<Message>> next();

    default Multi<Message> all() {
        return Multi.createBy()
                .repeating()
                .uni(this::next)
                .until(Optional::isEmpty)
                .map(Optional::orElseThrow);
    }
}
