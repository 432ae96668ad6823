package io.tarn.gateway.openapi;

import static io.tarn.gateway.openapi.Schemas.described;
import static io.tarn.gateway.openapi.Schemas.type;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.GenericDescriptor;
import io.tarn.api.v1.OptionsProto;
import io.tarn.contracts.Contracts;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The AsyncAPI 3 document of the topics, made from every message in the contracts that declares one. */
final class AsyncApi {
    private static final String BILLING = "tarn.billing.v1";
    private static final List<String> BINARY = List.of("tarn.logs.v1", "tarn.usage.v1");
    private static final String DEAD_LETTERS = "tarn.dead-letters.v1";
    private static final String ABOUT = """
            Tarn's Kafka topics. Each record is a CloudEvent 1.0 in the Kafka binding's binary mode. Its value is \
            proto3 JSON: a field with its default value is left out, and a 64-bit number is a string. Delivery is at \
            least once, in order within a key. Only tarn.billing.v1 is for other systems.""";

    private final Comments comments = new Comments();
    private final Schemas schemas = new Schemas(comments, GenericDescriptor::getFullName);
    private final JsonObject channels = new JsonObject();
    private final JsonObject operations = new JsonObject();
    private final JsonObject messages = new JsonObject();

    private AsyncApi() {}

    static JsonObject document() throws IOException, ReflectiveOperationException {
        return new AsyncApi().describe(payloadsByTopic());
    }

    private static Map<String, List<Descriptor>> payloadsByTopic() throws IOException, ReflectiveOperationException {
        List<Descriptor> all = new ArrayList<>();
        try (InputStream in = Contracts.class.getResourceAsStream(Contracts.DESCRIPTOR_SET_RESOURCE)) {
            for (FileDescriptorProto file : FileDescriptorSet.parseFrom(in).getFileList()) {
                Class<?> generated = Class.forName(file.getOptions().getJavaPackage() + "."
                        + file.getOptions().getJavaOuterClassname());
                all.addAll(
                        ((FileDescriptor) generated.getMethod("getDescriptor").invoke(null)).getMessageTypes());
            }
        }
        return all.stream()
                .filter(message -> !topic(message).isEmpty())
                .collect(groupingBy(AsyncApi::topic, TreeMap::new, toList()));
    }

    private static String topic(Descriptor message) {
        return message.getOptions().getExtension(OptionsProto.topic);
    }

    private JsonObject describe(Map<String, List<Descriptor>> payloads) {
        Stream.concat(Stream.of(BILLING), payloads.keySet().stream())
                .distinct()
                .forEach(topic -> channel(
                        topic, payloads.get(topic).stream().map(this::message).toList()));
        channel(DEAD_LETTERS, List.of(deadLetter()));
        return new JsonObject()
                .put("asyncapi", "3.0.0")
                .put("info", JsonObject.of("title", "Tarn's topics", "version", "v1", "description", ABOUT))
                .put("defaultContentType", "application/json")
                .put("servers", JsonObject.of("feed", feedServer()))
                .put("channels", channels)
                .put("operations", operations)
                .put("components", JsonObject.of("messages", messages, "schemas", schemas.named()));
    }

    private static JsonObject feedServer() {
        return new JsonObject()
                .put("host", "{bootstrapServer}")
                .put("protocol", "kafka")
                .put(
                        "variables",
                        JsonObject.of("bootstrapServer", JsonObject.of("description", "From the credential.")))
                .put("security", JsonArray.of(described(type("scramSha512"), "From `tarn billing credentials`.")));
    }

    private void channel(String topic, List<String> names) {
        JsonObject carried = new JsonObject();
        names.forEach(name -> carried.put(name, reference("components/messages/" + name)));
        JsonObject prefix = JsonObject.of("description", "The installation's TARN_KAFKA_PREFIX.", "default", "");
        JsonObject channel = JsonObject.of("address", "{prefix}" + topic);
        if (topic.equals(BILLING)) {
            described(
                            channel,
                            "Every order, charge, refund and change of term, keyed by project. Drop an event whose"
                                    + " `sequence` is not above the project's last. If it is more than one above, fetch"
                                    + " the rest from `GET /v1/projects/{project}/billingEvents?afterSequence=N`.")
                    .put("servers", JsonArray.of(reference("servers/feed")));
        } else {
            described(channel, "Internal: for Tarn's own services. No billing credential can read it.")
                    .put("tags", JsonArray.of(JsonObject.of("name", "internal")))
                    .put("x-internal", true);
        }
        channels.put(
                topic,
                channel.put("parameters", JsonObject.of("prefix", prefix)).put("messages", carried));
        operations.put("send." + topic, JsonObject.of("action", "send", "channel", reference("channels/" + topic)));
    }

    /** Adds a message to the components, and returns its name there. */
    private String message(Descriptor payload) {
        boolean binary = BINARY.contains(topic(payload));
        String contentType = binary ? "application/protobuf" : "application/json";
        JsonObject key = described(type("string"), topic(payload).equals(BILLING) ? "The project." : "");
        JsonObject headers = new JsonObject()
                .put("ce_specversion", constant("1.0"))
                .put("ce_id", described(type("string"), "The same on every delivery."))
                .put("ce_source", described(type("string").put("pattern", "^/tarn/[a-z-]+$"), "The process."))
                .put("ce_type", constant(payload.getFullName()))
                .put("ce_time", type("string").put("format", "date-time"))
                .put("ce_traceparent", described(type("string"), "The W3C trace context of its cause."))
                .put("content-type", constant(contentType));
        messages.put(
                payload.getFullName(),
                described(JsonObject.of("name", payload.getFullName()), comments.on(payload))
                        .put("contentType", contentType)
                        .put("headers", allRequired(headers))
                        .put("payload", schemas.of(payload))
                        .put("bindings", JsonObject.of("kafka", JsonObject.of("key", key, "bindingVersion", "0.5.0"))));
        return payload.getFullName();
    }

    private String deadLetter() {
        JsonObject headers = new JsonObject()
                .put("tarn_origin", described(type("string"), "Its topic, partition and offset."))
                .put("tarn_reader", described(type("string"), "The service that could not read it."))
                .put("tarn_problem", type("string"));
        messages.put(
                "DeadLetter",
                described(new JsonObject(), "A record that can never be read, as it came, with these headers added.")
                        .put("contentType", "application/octet-stream")
                        .put("headers", allRequired(headers)));
        return "DeadLetter";
    }

    private static JsonObject allRequired(JsonObject properties) {
        return type("object")
                .put("required", new JsonArray(List.copyOf(properties.fieldNames())))
                .put("properties", properties);
    }

    private static JsonObject constant(String value) {
        return type("string").put("const", value);
    }

    private static JsonObject reference(String path) {
        return JsonObject.of("$ref", "#/" + path);
    }
}
