package io.tarn.kit.rules;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import io.tarn.contracts.Refusal;
import java.time.Duration;
import java.time.Instant;

/** Between the JDK's times and the contracts'. */
@Rule
public final class Times {
    private Times() {}

    public static Timestamp toProto(Instant time) {
        return Timestamp.newBuilder()
                .setSeconds(time.getEpochSecond())
                .setNanos(time.getNano())
                .build();
    }

    public static Instant fromProto(Timestamp time) {
        return Instant.ofEpochSecond(time.getSeconds(), time.getNanos());
    }

    /** A length of time from a request, which must be more than none and at most {@code longest}. */
    public static Duration checked(String field, com.google.protobuf.Duration asked, Duration longest) {
        if (Durations.isValid(asked)) {
            Duration length = Duration.ofSeconds(asked.getSeconds(), asked.getNanos());
            if (length.compareTo(Duration.ZERO) > 0 && length.compareTo(longest) <= 0) {
                return length;
            }
        }
        throw Refusal.invalid(field, "must be more than 0 seconds and at most " + longest.toDays() + " days.");
    }
}
