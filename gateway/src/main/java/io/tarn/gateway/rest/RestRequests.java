package io.tarn.gateway.rest;

import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.smallrye.mutiny.Uni;
import io.tarn.gateway.api.Messages;
import io.tarn.gateway.wire.Exchange;
import io.tarn.kit.rules.Limits;
import io.vertx.core.http.HttpHeaders;
import java.util.Objects;
import java.util.Optional;

/** An HTTP request as messages: one, or for a raw body, one that has all but the body and then its pieces. */
final class RestRequests implements Messages {
    private static final int PIECE_BYTES = 128 * 1024;

    private final Exchange exchange;
    private final Routes.Found found;
    private final Limits limits;
    private boolean started;

    RestRequests(Exchange exchange, Routes.Found found, Limits limits) {
        this.limits = limits;
        this.exchange = exchange;
        this.found = found;
    }

    @Override
    public Uni<Optional<Message>> next() {
        Optional<FieldDescriptor> raw = found.route().rawRequest();
        if (started) {
            return raw.map(this::piece).orElseGet(() -> Uni.createFrom().item(Optional.empty()));
        }
        started = true;
        Uni<byte[]> json = raw.isPresent() ? Uni.createFrom().item(new byte[0]) : wholeBody();
        String query = Objects.requireNonNullElse(exchange.request().query(), "");
        return json.map(body -> Optional.of(resumed(Binding.bind(found, query, body))));
    }

    private Uni<byte[]> wholeBody() {
        if (declaresMoreThan(LARGEST_REQUEST_BYTES)) {
            return Uni.createFrom().failure(Exchange.tooLarge());
        }
        return exchange.body().read(LARGEST_REQUEST_BYTES + 1).map(body -> {
            if (body.length() > LARGEST_REQUEST_BYTES) {
                throw Exchange.tooLarge();
            }
            return body.getBytes();
        });
    }

    private boolean declaresMoreThan(int bytes) {
        Long declared = Longs.tryParse(
                Objects.requireNonNullElse(exchange.request().getHeader(HttpHeaders.CONTENT_LENGTH), ""));
        return declared != null && declared > bytes;
    }

    /** A browser reconnects to the URL that it began with, so its header outranks the cursor there. */
    private Message resumed(Message request) {
        String last = exchange.request().getHeader("Last-Event-ID");
        return last == null || last.isEmpty() || !found.route().method().resumes()
                ? request
                : request.toBuilder()
                        .setField(request.getDescriptorForType().findFieldByName("cursor"), last)
                        .build();
    }

    private Uni<Optional<Message>> piece(FieldDescriptor field) {
        if (declaresMoreThan(limits.uploadBytes())) {
            return Uni.createFrom().failure(Limits.uploadTooLarge(limits.uploadBytes()));
        }
        return exchange.body()
                .read(PIECE_BYTES)
                .map(bytes -> bytes.length() == 0
                        ? Optional.empty()
                        : Optional.of(found.route()
                                .method()
                                .request()
                                .newBuilderForType()
                                .setField(field, ByteString.copyFrom(bytes.getBytes()))
                                .build()));
    }
}
