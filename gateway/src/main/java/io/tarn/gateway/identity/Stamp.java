package io.tarn.gateway.identity;

import com.google.common.base.Splitter;
import com.google.protobuf.Message;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.Secrets;
import io.tarn.kit.api.Call;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Marks a thing in Keycloak with the call that made it, as the gateway has no database for idempotency keys.
 *
 * @param key a digest of the caller, the method and the idempotency key
 * @param request a digest of the request
 */
record Stamp(String key, String request, Instant time) {
    private static final String KEY_ATTRIBUTE = "tarn.idempotency-key";
    /** {@code <format>/<request>/<epoch second>} */
    private static final String REQUEST_ATTRIBUTE = "tarn.request";

    private static final String FORMAT = "1";
    private static final Duration KEPT = Duration.ofHours(24);

    /** Empty for a call without a key. */
    static Optional<Stamp> of(Call call, Message request, Instant now) {
        return call.idempotencyKey()
                .map(key -> new Stamp(
                        Secrets.digest(call.caller().id() + "\n" + call.method() + "\n" + key),
                        Secrets.digest(request.toByteArray()),
                        now));
    }

    /** As a client has them. */
    JsonObject attributes() {
        return JsonObject.of(
                KEY_ATTRIBUTE, key, REQUEST_ATTRIBUTE, FORMAT + "/" + request + "/" + time.getEpochSecond());
    }

    /** As a group or a user has them. */
    JsonObject listedAttributes() {
        JsonObject listed = new JsonObject();
        attributes().forEach(attribute -> listed.put(attribute.getKey(), JsonArray.of(attribute.getValue())));
        return listed;
    }

    /**
     * Whether this call has been made before. Refuses one whose key was used for another request.
     *
     * @param search given a Keycloak attribute query, at least the things that match it
     */
    boolean isRepeat(Function<String, List<JsonObject>> search) {
        List<String> earlier = search.apply(KEY_ATTRIBUTE + ":" + key).stream()
                .filter(thing -> attribute(thing, KEY_ATTRIBUTE).equals(key))
                .map(thing -> Splitter.on('/').splitToList(attribute(thing, REQUEST_ATTRIBUTE)))
                .filter(parts -> parts.get(0).equals(FORMAT))
                .filter(parts -> time.isBefore(
                        Instant.ofEpochSecond(Long.parseLong(parts.get(2))).plus(KEPT)))
                .map(parts -> parts.get(1))
                .toList();
        if (!earlier.isEmpty() && !earlier.contains(request)) {
            throw new Refusal(
                    Reason.IDEMPOTENCY_KEY_REUSED,
                    "This idempotency key was used for another request. Use a new key for each request.");
        }
        return !earlier.isEmpty();
    }

    private static String attribute(JsonObject thing, String name) {
        Object value = thing.getJsonObject("attributes", new JsonObject()).getValue(name, "");
        return value instanceof JsonArray values ? values.getString(0) : value.toString();
    }
}
