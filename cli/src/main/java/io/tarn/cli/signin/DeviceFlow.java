package io.tarn.cli.signin;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonObject;
import io.tarn.cli.Failure;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Address;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** The OAuth device authorization grant (RFC 8628): the person signs in with a browser, on any machine. */
final class DeviceFlow {
    private static final String GRANT_TYPE = "urn:ietf:params:oauth:grant-type:device_code";
    private static final Duration SLOW_DOWN = Duration.ofSeconds(5);

    private record Endpoints(URI device, URI token) {}

    private record Code(String device, String user, String page, Duration interval, Instant expireTime) {}

    private final Address address;
    private final Shell shell;
    private final OAuth oauth;

    DeviceFlow(Address address, Shell shell) {
        this.address = address;
        this.shell = shell;
        this.oauth = new OAuth(address, shell);
    }

    SignIn signIn(String issuer, String clientId) {
        Endpoints endpoints = oauth.get(
                URI.create(issuer + "/.well-known/openid-configuration"),
                json -> new Endpoints(
                        URI.create(Json.required(json, "device_authorization_endpoint")),
                        URI.create(Json.required(json, "token_endpoint"))));
        Code code = oauth.post(
                endpoints.device(), Map.of("client_id", clientId, "scope", "openid offline_access"), this::code);
        shell.tell("To sign in, open " + code.page());
        shell.tell("and confirm the code " + code.user() + ". Waiting...");
        OAuth.Granted granted = poll(endpoints.token(), clientId, code);
        return new SignIn(address, null, endpoints.token(), clientId, null, null, null).with(granted);
    }

    private Code code(JsonObject json) {
        if (json.has("error")) {
            throw refused(OAuth.denied(json));
        }
        return new Code(
                Json.required(json, "device_code"),
                Json.required(json, "user_code"),
                requireNonNullElse(
                        Json.optional(json, "verification_uri_complete"), Json.required(json, "verification_uri")),
                Duration.ofSeconds(
                        Math.max(1, Long.parseLong(requireNonNullElse(Json.optional(json, "interval"), "5")))),
                shell.clock().instant().plusSeconds(Long.parseLong(Json.required(json, "expires_in"))));
    }

    private OAuth.Granted poll(URI endpoint, String clientId, Code code) {
        Map<String, String> form =
                Map.of("grant_type", GRANT_TYPE, "client_id", clientId, "device_code", code.device());
        Duration interval = code.interval();
        while (shell.clock().instant().plus(interval).isBefore(code.expireTime())) {
            shell.sleep(interval);
            OAuth.Answer answer = oauth.requestToken(endpoint, form);
            if (answer instanceof OAuth.Granted granted) {
                return granted;
            }
            OAuth.Denied denied = (OAuth.Denied) answer;
            switch (denied.error()) {
                case "authorization_pending" -> {}
                case "slow_down" -> interval = interval.plus(SLOW_DOWN);
                case "expired_token" -> throw expired();
                default -> throw refused(denied);
            }
        }
        throw expired();
    }

    private static Failure expired() {
        return new Failure("The code expired before it was confirmed. Run 'tarn login' again.");
    }

    private static Failure refused(OAuth.Denied denied) {
        return new Failure("The sign-in was refused: " + denied.description() + ".");
    }
}
