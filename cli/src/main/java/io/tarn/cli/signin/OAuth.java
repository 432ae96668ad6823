package io.tarn.cli.signin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.tarn.agent.session.Trust;
import io.tarn.api.v1.Reason;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Address;
import io.tarn.cli.api.Pins;
import io.tarn.cli.signin.SignIn.AccessToken;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import javax.net.ssl.HttpsURLConnection;
import org.jspecify.annotations.Nullable;

/** Requests to an installation's OpenID provider. One that does not answer is a refusal with the reason UNAVAILABLE. */
record OAuth(Address installation, Shell shell) {
    private static final int TIMEOUT_MILLIS = 30_000;

    sealed interface Answer {}

    record Granted(AccessToken accessToken, @Nullable String refreshToken) implements Answer {}

    record Denied(String error, String description) implements Answer {}

    Answer requestToken(URI endpoint, Map<String, String> form) {
        Instant asked = shell.clock().instant();
        return post(
                endpoint,
                form,
                json -> json.has("error")
                        ? denied(json)
                        : new Granted(
                                new AccessToken(
                                        Json.required(json, "access_token"),
                                        asked.plusSeconds(Long.parseLong(Json.required(json, "expires_in")))),
                                Json.optional(json, "refresh_token")));
    }

    static Denied denied(JsonObject json) {
        String error = Json.required(json, "error");
        return new Denied(error, Objects.requireNonNullElse(Json.optional(json, "error_description"), error));
    }

    <T> T get(URI uri, Function<JsonObject, T> reader) {
        return exchange(uri, null, reader);
    }

    <T> T post(URI uri, Map<String, String> form, Function<JsonObject, T> reader) {
        String body = form.entrySet().stream()
                .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                .collect(joining("&"));
        return exchange(uri, body, reader);
    }

    // HttpURLConnection, because java.net.http takes several times as long to start.
    private <T> T exchange(URI uri, @Nullable String form, Function<JsonObject, T> reader) {
        try {
            if (!(uri.toURL().openConnection() instanceof HttpURLConnection connection)) {
                throw new IOException("it is not an HTTP address");
            }
            if (connection instanceof HttpsURLConnection secure) {
                secure.setSSLSocketFactory(trustFor(uri).sockets());
            }
            connection.setConnectTimeout(TIMEOUT_MILLIS);
            connection.setReadTimeout(TIMEOUT_MILLIS);
            connection.setInstanceFollowRedirects(false);
            connection.setRequestProperty("Accept", "application/json");
            connection.setRequestProperty("Connection", "close");
            if (form != null) {
                connection.setDoOutput(true);
                connection.setRequestProperty("Content-Type", "application/x-www-form-urlencoded");
                try (OutputStream out = connection.getOutputStream()) {
                    out.write(form.getBytes(UTF_8));
                }
            }
            return reader.apply(reply(connection));
        } catch (ConnectException e) {
            throw installation.unreachable(e);
        } catch (IOException | JsonParseException | IllegalStateException | IllegalArgumentException e) {
            throw new Refusal(
                    Reason.UNAVAILABLE,
                    "The sign-in server at " + uri + " gave no usable answer: "
                            + Trust.objection(e).orElse(String.valueOf(e.getMessage())) + ".");
        }
    }

    /** A provider at another address than the installation's has a certificate of its own. */
    private Trust trustFor(URI uri) {
        Address provider = new Address(
                true, String.valueOf(uri.getHost()).toLowerCase(Locale.ROOT), uri.getPort() < 0 ? 443 : uri.getPort());
        Pins pins = new Pins(shell);
        return provider.equals(installation) ? pins.of(provider) : pins.kept(provider);
    }

    private static JsonObject reply(HttpURLConnection connection) throws IOException {
        int status = connection.getResponseCode();
        try (InputStream body = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
            if (body == null || !(status == 200 || status == 400 || status == 401)) {
                throw new IOException("HTTP status " + status);
            }
            String text = new String(body.readAllBytes(), UTF_8);
            return text.isEmpty()
                    ? new JsonObject()
                    : JsonParser.parseString(text).getAsJsonObject();
        }
    }
}
