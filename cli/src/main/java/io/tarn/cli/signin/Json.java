package io.tarn.cli.signin;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import org.jspecify.annotations.Nullable;

/** The text and number fields of a JSON object, as text. */
final class Json {
    private Json() {}

    static @Nullable String optional(JsonObject json, String name) {
        JsonElement value = json.get(name);
        return value != null && value.isJsonPrimitive() ? value.getAsString() : null;
    }

    static String required(JsonObject json, String name) {
        String value = optional(json, name);
        if (value == null) {
            throw new JsonParseException("it has no " + name);
        }
        return value;
    }
}
