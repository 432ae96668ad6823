package io.tarn.gateway.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Duration;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Times;
import java.net.URLDecoder;
import java.text.ParseException;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Makes a request message of a path, a query and a JSON body. */
final class Binding {
    private Binding() {}

    static Message bind(Routes.Found found, String query, byte[] body) {
        Route route = found.route();
        Message.Builder request = route.method().request().newBuilderForType();
        Json.read(body, request);
        if (!route.hasJsonBody() && !request.getAllFields().isEmpty()) {
            throw Refusal.invalid("The body", "must be empty here. Give its fields as query parameters.");
        }
        found.variables().forEach((name, encoded) -> bindVariable(request, name, encoded));
        if (!query.isEmpty()) {
            bindQuery(request, route.queryFields(), query);
        }
        return request.build();
    }

    private static void bindVariable(Message.Builder request, String name, String encoded) {
        FieldDescriptor field = request.getDescriptorForType().findFieldByName(name);
        String value;
        try {
            value = URLDecoder.decode(encoded.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw Refusal.invalid(field.getJsonName(), "has a malformed percent-escape in the path.");
        }
        if (request.hasField(field) && !request.getField(field).equals(value)) {
            throw Refusal.invalid(field.getJsonName(), "in the body differs from the one in the path.");
        }
        request.setField(field, value);
    }

    private static void bindQuery(Message.Builder request, List<FieldDescriptor> fields, String query) {
        Set<FieldDescriptor> given = new HashSet<>();
        parameters(query).forEach((name, values) -> {
            FieldDescriptor field = fields.stream()
                    .filter(each ->
                            each.getJsonName().equals(name) || each.getName().equals(name))
                    .findFirst()
                    .orElseThrow(() -> unknownParameter(name, fields));
            for (String text : values) {
                if (field.isRepeated()) {
                    request.addRepeatedField(field, value(field, text));
                } else if (given.add(field)) {
                    request.setField(field, value(field, text));
                } else {
                    throw Refusal.invalid(field.getJsonName(), "must be given only once.");
                }
            }
        });
    }

    private static Map<String, List<String>> parameters(String query) {
        try {
            return new QueryStringDecoder(query, UTF_8, false, Integer.MAX_VALUE, true).parameters();
        } catch (IllegalArgumentException e) {
            throw Refusal.invalid("The query", "has a malformed percent-escape.");
        }
    }

    private static Refusal unknownParameter(String name, List<FieldDescriptor> fields) {
        String known = fields.isEmpty()
                ? "none"
                : fields.stream().map(FieldDescriptor::getJsonName).collect(joining(", "));
        return Refusal.invalid(
                "The query",
                "has the unknown parameter %s. This route takes: %s.".formatted(Refusal.quote(name), known));
    }

    private static Object value(FieldDescriptor field, String text) {
        return switch (field.getJavaType()) {
            case STRING -> text;
            case INT -> {
                Integer number = Ints.tryParse(text);
                if (number == null) {
                    throw mustBe(field, "a whole number of 32 bits", text);
                }
                yield number;
            }
            case LONG -> {
                Long number = Longs.tryParse(text);
                if (number == null) {
                    throw mustBe(field, "a whole number of 64 bits", text);
                }
                yield number;
            }
            case BOOLEAN ->
                switch (text.toLowerCase(Locale.ROOT)) {
                    case "true" -> true;
                    case "false" -> false;
                    default -> throw mustBe(field, "true or false", text);
                };
            case ENUM ->
                field.getEnumType().getValues().stream()
                        .filter(choice -> choice.getName().equalsIgnoreCase(text))
                        .findFirst()
                        .orElseThrow(() -> mustBe(field, "one of " + choices(field), text));
            default -> isOf(field, Duration.getDescriptor()) ? duration(field, text) : time(field, text);
        };
    }

    private static boolean isOf(FieldDescriptor field, Descriptor type) {
        return field.getJavaType() == FieldDescriptor.JavaType.MESSAGE
                && field.getMessageType().equals(type);
    }

    private static Duration duration(FieldDescriptor field, String text) {
        try {
            return Durations.parse(text);
        } catch (ParseException | IllegalArgumentException e) {
            throw mustBe(field, "a number of seconds such as 300s", text);
        }
    }

    private static Timestamp time(FieldDescriptor field, String text) {
        if (!isOf(field, Timestamp.getDescriptor())) {
            throw new IllegalStateException(field.getFullName() + " cannot be a query parameter");
        }
        try {
            return Timestamps.checkValid(
                    Times.toProto(OffsetDateTime.parse(text).toInstant()));
        } catch (DateTimeParseException | IllegalArgumentException e) {
            throw mustBe(field, "a time such as 2027-01-31T12:00:00Z", text);
        }
    }

    static String choices(FieldDescriptor field) {
        return field.getEnumType().getValues().stream()
                .filter(choice -> choice.getNumber() != 0)
                .map(EnumValueDescriptor::getName)
                .collect(joining(", "));
    }

    private static Refusal mustBe(FieldDescriptor field, String expected, String text) {
        return Refusal.invalid(field.getJsonName(), "must be %s; %s is not.".formatted(expected, Refusal.quote(text)));
    }
}
