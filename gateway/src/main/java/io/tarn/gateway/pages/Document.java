package io.tarn.gateway.pages;

import com.google.common.base.Suppliers;
import io.tarn.gateway.wire.Exchange;
import io.tarn.kit.Secrets;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;

/** Bytes that stay the same while the gateway runs. A browser keeps them, and asks each time whether they still hold. */
final class Document {
    private static final Pattern GZIP = Pattern.compile("(?i)\\bgzip\\b(?!\\s*;\\s*q=0(\\.0*)?\\s*(,|$))");

    private final String type;
    private final Buffer plain;
    private final Supplier<Buffer> zipped;
    private final String tag;

    Document(String type, byte[] content) {
        this.type = type;
        this.plain = Buffer.buffer(content);
        this.zipped = Suppliers.memoize(() -> gzip(plain));
        this.tag = '"' + Secrets.digest(content).substring(0, 32) + '"';
    }

    void send(Exchange exchange) {
        HttpServerRequest request = exchange.request();
        // The tag is weak, as it stands for both encodings.
        HttpServerResponse response = exchange.response()
                .putHeader(HttpHeaders.ETAG, "W/" + tag)
                .putHeader(HttpHeaders.CACHE_CONTROL, "no-cache");
        response.headers().add(HttpHeaders.VARY, "Accept-Encoding");
        if (header(request, HttpHeaders.IF_NONE_MATCH).contains(tag)) {
            response.setStatusCode(304);
            exchange.end(Buffer.buffer());
            return;
        }
        Buffer body = plain;
        if (GZIP.matcher(header(request, HttpHeaders.ACCEPT_ENCODING)).find()) {
            body = zipped.get();
            response.putHeader(HttpHeaders.CONTENT_ENCODING, "gzip");
        }
        response.putHeader(HttpHeaders.CONTENT_TYPE, type)
                .putHeader(HttpHeaders.CONTENT_LENGTH, Integer.toString(body.length()));
        exchange.end(request.method().equals(HttpMethod.HEAD) ? Buffer.buffer() : body);
    }

    private static String header(HttpServerRequest request, CharSequence name) {
        return String.join(",", request.headers().getAll(name));
    }

    private static Buffer gzip(Buffer content) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream zip = new GZIPOutputStream(bytes)) {
            zip.write(content.getBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Buffer.buffer(bytes.toByteArray());
    }
}
