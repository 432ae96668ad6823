package io.tarn.kit.events;

import com.google.protobuf.Message;
import io.smallrye.mutiny.Uni;
import io.tarn.kit.store.Transaction;
import java.util.List;

/** What a service does with other services' facts. Each service has one such bean. */
public interface EventReader {
    /** The default instance of each payload that it reads. */
    List<Message> reads();

    /**
     * Applies events that this service has not seen before. Those with one key and one topic are in order; there is no
     * other order. If this fails, nothing is recorded and the batch comes again.
     */
    Uni<Void> apply(Transaction transaction, List<Event<?>> events);
}
