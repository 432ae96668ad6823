package io.tarn.contracts;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.rpc.Code;
import com.google.rpc.ErrorInfo;
import com.google.rpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import io.tarn.api.v1.ErrorsProto;
import io.tarn.api.v1.Reason;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A typed "no": a reason for programs, a message that says what to do next, and the values involved. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final String DOMAIN = "tarn";

    private final Reason reason;
    private final String message;
    private final TreeMap<String, String> values;

    public Refusal(Reason reason, String message) {
        this(reason, message, Map.of());
    }

    private Refusal(Reason reason, String message, Map<String, String> values) {
        super(message, null, false, false);
        this.reason = reason;
        this.message = message;
        this.values = new TreeMap<>(values);
    }

    public static Refusal invalid(String field, String problem) {
        return new Refusal(Reason.INVALID_ARGUMENT, field + " " + problem).with("field", field);
    }

    public static Refusal notFound(String kind, String name) {
        return new Refusal(Reason.NOT_FOUND, "There is no " + kind + " " + quote(name) + ".").with(kind, shorten(name));
    }

    public static Refusal overLimit(String what, long limit) {
        return new Refusal(Reason.LIMIT_EXCEEDED, "The limit is " + limit + " " + what + ".").with("limit", limit);
    }

    /** A caller's text, cut to a length that fits a message. */
    public static String quote(String text) {
        return "'" + shorten(text) + "'";
    }

    private static String shorten(String text) {
        return text.codePointCount(0, text.length()) <= 80
                ? text
                : text.substring(0, text.offsetByCodePoints(0, 80)) + "...";
    }

    /** The refusal that a failure is, or that a failed gRPC call carried. */
    public static Optional<Refusal> in(Throwable failure) {
        if (failure instanceof Refusal refusal) {
            return Optional.of(refusal);
        }
        Status status;
        try {
            status = StatusProto.fromThrowable(failure);
        } catch (IllegalArgumentException contradictory) {
            // The client's own failure can replace a call's status, and leave the server's details beside it.
            return Optional.empty();
        }
        if (status == null) {
            return Optional.empty();
        }
        return status.getDetailsList().stream()
                .filter(detail -> detail.is(ErrorInfo.class))
                .map(detail -> from(status.getMessage(), detail))
                .findFirst();
    }

    private static Refusal from(String message, Any detail) {
        try {
            ErrorInfo info = detail.unpack(ErrorInfo.class);
            var known = Reason.getDescriptor().findValueByName(info.getReason());
            return new Refusal(
                    known == null ? Reason.REASON_UNSPECIFIED : Reason.valueOf(known), message, info.getMetadataMap());
        } catch (InvalidProtocolBufferException e) {
            return new Refusal(Reason.REASON_UNSPECIFIED, message);
        }
    }

    public Refusal with(String name, Object value) {
        Refusal extended = new Refusal(reason, message, values);
        extended.values.put(name, value.toString());
        return extended;
    }

    public Reason reason() {
        return reason;
    }

    @Override
    public String getMessage() {
        return message;
    }

    public Map<String, String> values() {
        return Collections.unmodifiableMap(values);
    }

    public Code code() {
        return reason == Reason.REASON_UNSPECIFIED
                ? Code.UNKNOWN
                : reason.getValueDescriptor().getOptions().getExtension(ErrorsProto.code);
    }

    public StatusRuntimeException toGrpc() {
        ErrorInfo info = ErrorInfo.newBuilder()
                .setDomain(DOMAIN)
                .setReason(reason.name())
                .putAllMetadata(values)
                .build();
        return StatusProto.toStatusRuntimeException(Status.newBuilder()
                .setCode(code().getNumber())
                .setMessage(message)
                .addDetails(Any.pack(info))
                .build());
    }
}
