package io.tarn.cli.signin;

import io.tarn.cli.api.Address;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How to get tokens for one installation: by a client's secret, or by a person's refresh token. */
public record SignIn(
        Address address,
        @Nullable String project,
        URI tokenEndpoint,
        String clientId,
        @Nullable String clientSecret,
        @Nullable String refreshToken,
        @Nullable AccessToken accessToken) {

    /** A token is put aside this long before it expires, so that it does not do so on its way. */
    private static final Duration MARGIN = Duration.ofSeconds(30);

    public record AccessToken(String value, Instant expireTime) {
        @Override
        public String toString() {
            return "token until " + expireTime;
        }
    }

    /** For a service account. */
    public static SignIn ofClient(
            Address address, @Nullable String project, URI tokenEndpoint, String clientId, String clientSecret) {
        return new SignIn(address, project, tokenEndpoint, clientId, clientSecret, null, null);
    }

    public SignIn withProject(@Nullable String name) {
        return new SignIn(address, name, tokenEndpoint, clientId, clientSecret, refreshToken, accessToken);
    }

    SignIn with(OAuth.Granted granted) {
        String refresh = clientSecret == null && granted.refreshToken() != null ? granted.refreshToken() : refreshToken;
        return new SignIn(address, project, tokenEndpoint, clientId, clientSecret, refresh, granted.accessToken());
    }

    Optional<String> tokenAt(Instant now) {
        return Optional.ofNullable(accessToken)
                .filter(token -> now.plus(MARGIN).isBefore(token.expireTime()))
                .map(AccessToken::value);
    }

    boolean isForSameClient(SignIn other) {
        return address.equals(other.address)
                && tokenEndpoint.equals(other.tokenEndpoint)
                && clientId.equals(other.clientId);
    }

    @Override
    public String toString() {
        return clientId + " at " + address;
    }
}
