package io.tarn.gateway.rest;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a body should have had, where protobuf's parser says only that it is wrong. */
final class Advice {
    private Advice() {}

    /** A sentence about one member of an object of this type; none if it is good, or if there is nothing to add. */
    static Optional<String> about(Descriptor type, String name, @Nullable Object value) {
        if (isGood(type, name, value)) {
            return Optional.empty();
        }
        return type.getFields().stream()
                .filter(field ->
                        field.getName().equals(name) || field.getJsonName().equals(name))
                .findFirst()
                .map(field -> about(field, value))
                .orElseGet(() -> Optional.of("The fields are: " + names(type) + "."));
    }

    private static Optional<String> about(FieldDescriptor field, @Nullable Object value) {
        if (field.getJavaType() == FieldDescriptor.JavaType.ENUM) {
            return takes(field, "one of " + Binding.choices(field));
        }
        if (field.getJavaType() != FieldDescriptor.JavaType.MESSAGE || field.isMapField()) {
            return Optional.empty();
        }
        Descriptor type = field.getMessageType();
        if (type.getFile().getPackage().equals("google.protobuf")) {
            return switch (type.getName()) {
                case "Duration" -> takes(field, "a number of seconds such as \"300s\"");
                case "Timestamp" -> takes(field, "a time such as \"2027-01-31T12:00:00Z\"");
                default -> Optional.empty();
            };
        }
        Stream<Object> items =
                field.isRepeated() && value instanceof JsonArray list ? list.stream() : Stream.ofNullable(value);
        return items.flatMap(item -> item instanceof JsonObject object
                        ? object.stream().flatMap(member -> about(type, member.getKey(), member.getValue()).stream())
                        : takes(field, (field.isRepeated() ? "objects" : "an object") + " with: " + names(type))
                                .stream())
                .findFirst();
    }

    private static boolean isGood(Descriptor type, String name, @Nullable Object value) {
        try {
            JsonFormat.parser().merge(new JsonObject().put(name, value).encode(), DynamicMessage.newBuilder(type));
            return true;
        } catch (InvalidProtocolBufferException e) {
            return false;
        }
    }

    private static Optional<String> takes(FieldDescriptor field, String what) {
        return Optional.of(field.getJsonName() + " takes " + what + ".");
    }

    private static String names(Descriptor type) {
        return type.getFields().isEmpty()
                ? "none"
                : type.getFields().stream().map(FieldDescriptor::getJsonName).collect(joining(", "));
    }
}
