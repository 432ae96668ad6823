package io.tarn.cli.removal;

import com.google.protobuf.Message;
import io.tarn.api.v1.Money;
import io.tarn.api.v1.RemovalVerb;
import java.util.List;

/** Some nodes, or a pool, to be removed by one verb. */
public interface Removal {
    RemovalVerb verb();

    /** Makes the verb's call. */
    Outcome call(boolean drain, boolean force, boolean validateOnly);

    /** What {@code --force} does to a running job. */
    String forcing();

    /** A sentence, after a space, to follow the news that the removal has begun; or nothing. */
    String afterwards();

    /**
     * What the call did, or would do.
     *
     * @param subject what leaves, as in "pool training"
     * @param refund has no amount where none is due
     */
    record Outcome(Message reply, String subject, List<String> jobs, Money refund) {}
}
