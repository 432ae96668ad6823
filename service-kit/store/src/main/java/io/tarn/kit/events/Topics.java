package io.tarn.kit.events;

import com.google.protobuf.Descriptors.Descriptor;
import io.tarn.api.v1.AuditRecorded;
import io.tarn.api.v1.BillingEvent;
import io.tarn.api.v1.OptionsProto;
import io.tarn.events.v1.EventsProto;
import java.util.List;
import java.util.stream.Stream;

/** The topics that the contracts declare, under the installation's prefix. */
public final class Topics {
    static final String LOGS = "tarn.logs.v1";
    static final String USAGE = "tarn.usage.v1";
    static final String DEAD_LETTERS = "tarn.dead-letters.v1";

    private Topics() {}

    public static String of(Descriptor payload) {
        return payload.getOptions().getExtension(OptionsProto.topic);
    }

    static List<String> all() {
        return Stream.concat(
                        EventsProto.getDescriptor().getMessageTypes().stream().map(Topics::of),
                        Stream.of(of(BillingEvent.getDescriptor()), of(AuditRecorded.getDescriptor()), DEAD_LETTERS))
                .filter(topic -> !topic.isEmpty())
                .distinct()
                .toList();
    }
}
