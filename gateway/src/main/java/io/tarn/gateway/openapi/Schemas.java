package io.tarn.gateway.openapi;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.GenericDescriptor;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** The JSON Schemas of messages in proto3 JSON. It collects the named ones as they are referred to. */
final class Schemas {
    private final Comments comments;
    private final Function<GenericDescriptor, String> naming;
    private final JsonObject named = new JsonObject();

    /** Names a type without its package. */
    Schemas(Comments comments) {
        this(comments, Schemas::shortName);
    }

    Schemas(Comments comments, Function<GenericDescriptor, String> naming) {
        this.comments = comments;
        this.naming = naming;
    }

    static JsonObject type(String type) {
        return JsonObject.of("type", type);
    }

    static JsonObject described(JsonObject element, String description) {
        return description.isBlank() ? element : element.put("description", description.strip());
    }

    JsonObject named() {
        return named;
    }

    JsonObject of(Descriptor message) {
        return switch (message.getFullName()) {
            case "google.protobuf.Timestamp" -> type("string").put("format", "date-time");
            case "google.protobuf.Duration" -> type("string").put("pattern", "^-?[0-9]+(\\.[0-9]+)?s$");
            case "google.protobuf.FieldMask" -> type("string").put("format", "field-mask");
            default ->
                reference(naming.apply(message), () -> described(object(message.getFields()), comments.on(message)));
        };
    }

    JsonObject object(List<FieldDescriptor> fields) {
        JsonObject properties = new JsonObject();
        for (FieldDescriptor field : fields) {
            JsonObject property = described(of(field), comments.on(field));
            // Not "required" on the others: replies always have them, but a request may leave any field out.
            properties.put(field.getJsonName(), field.hasPresence() ? property.put("x-optional", true) : property);
        }
        return type("object").put("properties", properties);
    }

    JsonObject of(FieldDescriptor field) {
        if (field.isMapField()) {
            return type("object")
                    .put("additionalProperties", single(field.getMessageType().findFieldByName("value")));
        }
        return field.isRepeated() ? type("array").put("items", single(field)) : single(field);
    }

    private JsonObject single(FieldDescriptor field) {
        return switch (field.getJavaType()) {
            case STRING -> type("string");
            case BOOLEAN -> type("boolean");
            case INT -> type("integer").put("format", "int32");
            case LONG -> type("string").put("format", "int64");
            case FLOAT, DOUBLE -> type("number");
            case BYTE_STRING -> type("string").put("contentEncoding", "base64");
            case ENUM -> of(field.getEnumType());
            case MESSAGE -> of(field.getMessageType());
        };
    }

    JsonObject of(EnumDescriptor choices) {
        String meanings = choices.getValues().stream()
                .filter(value -> !comments.on(value).isEmpty())
                .map(value -> "\n- `" + value.getName() + "`: " + comments.on(value))
                .collect(joining());
        List<String> names =
                choices.getValues().stream().map(EnumValueDescriptor::getName).toList();
        return reference(
                naming.apply(choices),
                () -> described(type("string").put("enum", new JsonArray(names)), comments.on(choices) + meanings));
    }

    JsonObject reference(String name, Supplier<JsonObject> schema) {
        if (!named.containsKey(name)) {
            // Claimed first, since a message may hold its own kind.
            named.putNull(name);
            named.put(name, schema.get());
        }
        return JsonObject.of("$ref", "#/components/schemas/" + name);
    }

    private static String shortName(GenericDescriptor type) {
        return type.getFullName().substring(type.getFile().getPackage().length() + 1);
    }
}
