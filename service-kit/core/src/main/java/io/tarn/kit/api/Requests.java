package io.tarn.kit.api;

import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.tarn.contracts.Refusal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What holds for every request, whatever its method. */
public final class Requests {
    private static final int LONGEST_IDEMPOTENCY_KEY = 255;

    private Requests() {}

    /** A text field of the request, or of the public request that an internal command wraps; empty if it has none. */
    public static String field(Message request, String name) {
        FieldDescriptor wrapped = request.getDescriptorForType().findFieldByName("request");
        if (wrapped != null) {
            return field((Message) request.getField(wrapped), name);
        }
        FieldDescriptor field = request.getDescriptorForType().findFieldByName(name);
        return field == null ? "" : (String) request.getField(field);
    }

    /** Refuses what nothing downstream can hold: a NUL in text, or a number that is not one of its enum's values. */
    public static void check(Message request) {
        request.getAllFields().forEach(Requests::check);
    }

    private static void check(FieldDescriptor field, Object value) {
        if (value instanceof List<?> values) {
            values.forEach(each -> check(field, each));
        } else if (value instanceof Message nested) {
            check(nested);
        } else if (value instanceof String text && text.indexOf('\0') >= 0) {
            throw Refusal.invalid(field.getJsonName(), "must not contain a NUL character.");
        } else if (value instanceof EnumValueDescriptor choice && choice.getIndex() < 0) {
            throw Refusal.invalid(field.getJsonName(), "has no value numbered " + choice.getNumber() + ".");
        }
    }

    public static Optional<String> idempotencyKey(@Nullable String header) {
        if (header != null && header.length() > LONGEST_IDEMPOTENCY_KEY) {
            throw Refusal.overLimit("characters in an idempotency key", LONGEST_IDEMPOTENCY_KEY);
        }
        return Optional.ofNullable(header).filter(key -> !key.isBlank());
    }
}
