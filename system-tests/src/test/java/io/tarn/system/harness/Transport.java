package io.tarn.system.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.api.AnnotationsProto;
import com.google.api.HttpRule;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptors;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import io.tarn.contracts.Contracts;
import io.tarn.contracts.Refusal;
import java.net.URI;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The two ways to call any method of the contracts, with fields as they are spelt in JSON. */
public enum Transport {
    REST,
    GRPC;

    private static final Pattern VARIABLE = Pattern.compile("\\{(\\w+)}");
    private static final Map<URI, Channel> CHANNELS = new ConcurrentHashMap<>();
    private static final Map<String, String> HTTP_STATUSES = Map.of(
            "INVALID_ARGUMENT", "400",
            "UNAUTHENTICATED", "401",
            "PERMISSION_DENIED", "403",
            "NOT_FOUND", "404",
            "FAILED_PRECONDITION", "409",
            "ALREADY_EXISTS", "409",
            "UNAVAILABLE", "503");

    /**
     * What a call came to.
     *
     * @param outcome "OK", or such as "409 LAST_NODE", with a gRPC status given as the HTTP one that stands for it
     * @param body the reply; or the refusal, with its {@code detail} and {@code values}
     */
    public record Answer(String outcome, JsonNode body) {
        public JsonNode ok() {
            assertThat(outcome).as(body.toString()).isEqualTo("OK");
            return body;
        }
    }

    /** The fields that a method's route takes from its path. */
    public static List<FieldDescriptor> pathFields(MethodDescriptor<?, ?> method) {
        return VARIABLE.matcher(template(rule(method)))
                .results()
                .map((MatchResult variable) ->
                        Contracts.describe(method).getInputType().findFieldByName(variable.group(1)))
                .toList();
    }

    public boolean serves(MethodDescriptor<?, ?> method) {
        return this == GRPC || !template(rule(method)).isEmpty();
    }

    /** Calls with the caller's address and headers. A stream is sent one message, and read to its end; a watch, to its first reply. */
    public Answer call(Rest caller, MethodDescriptor<?, ?> method, Map<String, ?> fields) {
        ObjectNode request = Rest.JSON.valueToTree(fields);
        return this == REST ? overRest(caller, method, request) : overGrpc(caller, method, request);
    }

    private static Answer overRest(Rest caller, MethodDescriptor<?, ?> method, ObjectNode request) {
        HttpRule rule = rule(method);
        String path = template(rule);
        for (FieldDescriptor field : pathFields(method)) {
            path = path.replace(
                    "{" + field.getName() + "}",
                    request.remove(field.getJsonName()).asText());
        }
        boolean inBody = rule.getBody().equals("*");
        List<String> query = new ArrayList<>();
        if (!inBody) {
            request.forEachEntry((name, value) -> query.add(name + "=" + value.asText()));
        }
        String target = query.isEmpty() ? path : path + "?" + String.join("&", query);
        Rest.Reply reply = watches(method)
                ? caller.firstEvent(target)
                : caller.send(rule.getPatternCase().name(), target, inBody ? request : null);
        if (reply.status() != 200) {
            return new Answer(reply.refusal(), Rest.parse(reply.text()));
        }
        boolean isJson = rule.getResponseBody().isEmpty();
        return new Answer("OK", isJson ? reply.ok() : TextNode.valueOf(reply.text()));
    }

    @SuppressWarnings("unchecked") // Every method of the contracts takes and gives protobuf messages.
    private static Answer overGrpc(Rest caller, MethodDescriptor<?, ?> any, ObjectNode request) {
        MethodDescriptor<Message, Message> method = (MethodDescriptor<Message, Message>) any;
        Message.Builder message = ((MethodDescriptor.PrototypeMarshaller<Message>) method.getRequestMarshaller())
                .getMessagePrototype()
                .newBuilderForType();
        try {
            JsonFormat.parser().merge(request.toString(), message);
            List<Message> replies = replies(caller, method, message.build());
            return new Answer(
                    "OK",
                    Rest.parse(
                            replies.isEmpty()
                                    ? "{}"
                                    : JsonFormat.printer()
                                            .alwaysPrintFieldsWithNoPresence()
                                            .print(replies.get(0))));
        } catch (StatusRuntimeException e) {
            Refusal refusal = Refusal.in(e).orElseThrow(() -> e);
            String code = e.getStatus().getCode().name();
            return new Answer(
                    HTTP_STATUSES.getOrDefault(code, code) + " " + refusal.reason(),
                    Rest.JSON.valueToTree(Map.of("detail", refusal.getMessage(), "values", refusal.values())));
        } catch (InvalidProtocolBufferException e) {
            throw new AssertionError(e);
        }
    }

    private static List<Message> replies(Rest caller, MethodDescriptor<Message, Message> method, Message request) {
        ClientCall<Message, Message> call =
                channel(caller).newCall(method, CallOptions.DEFAULT.withDeadlineAfter(1, TimeUnit.MINUTES));
        Iterator<Message> stream = ClientCalls.blockingServerStreamingCall(call, request);
        List<Message> replies = new ArrayList<>();
        if (watches(method)) {
            replies.add(stream.next());
            call.cancel("It may never end.", null);
        } else {
            stream.forEachRemaining(replies::add);
        }
        return replies;
    }

    private static boolean watches(MethodDescriptor<?, ?> method) {
        return rule(method).getGet().endsWith(":watch");
    }

    private static Channel channel(Rest caller) {
        Metadata headers = new Metadata();
        caller.headers()
                .forEach((name, value) -> headers.put(Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER), value));
        Channel channel = CHANNELS.computeIfAbsent(
                caller.base(),
                gateway -> Grpc.newChannelBuilderForAddress(
                                gateway.getHost(), gateway.getPort(), InsecureChannelCredentials.create())
                        .build());
        return ClientInterceptors.intercept(channel, MetadataUtils.newAttachHeadersInterceptor(headers));
    }

    private static HttpRule rule(MethodDescriptor<?, ?> method) {
        return Contracts.describe(method).getOptions().getExtension(AnnotationsProto.http);
    }

    private static String template(HttpRule rule) {
        return rule.getGet() + rule.getPost() + rule.getPut() + rule.getPatch() + rule.getDelete();
    }
}
