package io.tarn.gateway.pages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import com.google.common.io.Resources;
import io.quarkus.runtime.util.ClassPathUtils;
import io.tarn.gateway.api.ApiMethod;
import io.tarn.gateway.openapi.OpenApi;
import io.tarn.gateway.wire.Exchange;
import io.vertx.core.http.HttpMethod;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What anyone may read: the console's files and the OpenAPI document. All are read at the start, so no path reaches a disk. */
@Singleton
public final class Pages {
    private static final String INDEX = "/console/index.html";
    /** The addresses that the console routes by itself. */
    private static final Pattern VIEW = Pattern.compile("/|/projects(/.*)?");

    private final Map<String, Document> documents = new HashMap<>();
    private final Map<String, String> policy;

    Pages() throws IOException {
        URL index = Resources.getResource(INDEX.substring(1));
        policy = PagePolicy.headers(Resources.toString(index, UTF_8));
        ClassPathUtils.consumeAsPath(index, file -> readConsole(requireNonNull(file.getParent())));
        documents.put(
                "/openapi.json",
                new Document(
                        "application/json",
                        OpenApi.of(ApiMethod.PUBLIC).toBuffer().getBytes()));
    }

    public boolean has(HttpMethod method, String path) {
        return (method.equals(HttpMethod.GET) || method.equals(HttpMethod.HEAD)) && documents.containsKey(file(path));
    }

    public void answer(Exchange exchange, String path) {
        exchange.response().headers().addAll(policy);
        requireNonNull(documents.get(file(path))).send(exchange);
    }

    private static String file(String path) {
        return VIEW.matcher(path).matches() ? INDEX : path;
    }

    private void readConsole(Path folder) {
        try (Stream<Path> tree = Files.walk(folder)) {
            for (Path file : tree.filter(Files::isRegularFile).toList()) {
                String path = "/console/" + Joiner.on('/').join(folder.relativize(file));
                documents.put(path, new Document(mediaType(path), Files.readAllBytes(file)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String mediaType(String path) {
        return switch (path.substring(path.lastIndexOf('.') + 1)) {
            case "html" -> "text/html; charset=utf-8";
            case "js" -> "text/javascript; charset=utf-8";
            case "css" -> "text/css; charset=utf-8";
            case "json" -> "application/json";
            case "svg" -> "image/svg+xml";
            case "png" -> "image/png";
            default -> "text/plain; charset=utf-8";
        };
    }
}
