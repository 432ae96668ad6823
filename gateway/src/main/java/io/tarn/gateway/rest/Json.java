package io.tarn.gateway.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.google.common.base.Ascii;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import io.tarn.contracts.Refusal;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Messages as proto3 JSON. */
final class Json {
    private static final JsonFactory STRICT = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();
    private static final JsonFormat.Parser PARSER = JsonFormat.parser();
    private static final JsonFormat.Printer PRINTER =
            JsonFormat.printer().alwaysPrintFieldsWithNoPresence().omittingInsignificantWhitespace();
    private static final int LONGEST_CAUSE = 200;

    private Json() {}

    /** On one line. */
    static String print(Message message) {
        try {
            return PRINTER.print(message);
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A blank body is an empty object. */
    static void read(byte[] body, Message.Builder into) {
        String text = decode(body);
        if (text.isBlank()) {
            return;
        }
        requireOneObject(text);
        try {
            PARSER.merge(text, into);
        } catch (InvalidProtocolBufferException e) {
            throw blame(text, into, e);
        }
    }

    private static String decode(byte[] body) {
        try {
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString();
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (CharacterCodingException e) {
            throw Refusal.invalid("The body", "is not UTF-8.");
        }
    }

    /** Protobuf's parser lets unquoted words, repeated keys and trailing text pass. */
    private static void requireOneObject(String text) {
        try (JsonParser parser = STRICT.createParser(text)) {
            if (parser.nextToken() != JsonToken.START_OBJECT
                    || parser.skipChildren().nextToken() != null) {
                throw Refusal.invalid("The body", "must be one JSON object.");
            }
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            String where = at == null ? "" : " at line %d, column %d".formatted(at.getLineNr(), at.getColumnNr());
            throw Refusal.invalid("The body", "is not JSON" + where + ": " + brief(e.getOriginalMessage()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Protobuf's messages seldom name the field, so each is tried alone. */
    private static Refusal blame(String text, Message.Builder into, InvalidProtocolBufferException whole) {
        for (Map.Entry<String, Object> field : new JsonObject(text)) {
            try {
                PARSER.merge(
                        new JsonObject().put(field.getKey(), field.getValue()).encode(),
                        into.getDefaultInstanceForType().newBuilderForType());
            } catch (InvalidProtocolBufferException e) {
                String advice = Advice.about(into.getDescriptorForType(), field.getKey(), field.getValue())
                        .map(sentence -> ". " + sentence)
                        .orElse("");
                return Refusal.invalid(
                        Ascii.truncate(field.getKey(), 80, "..."),
                        "is not accepted: " + brief(e.getMessage()) + advice);
            }
        }
        return Refusal.invalid("The body", "is not accepted: " + brief(whole.getMessage()));
    }

    private static String brief(@Nullable String cause) {
        return Ascii.truncate(Objects.toString(cause), LONGEST_CAUSE, "...");
    }
}
