package io.tarn.kit.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.JSONObjectUtils;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Permission;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.Secrets;
import io.vertx.mutiny.core.Vertx;
import jakarta.inject.Singleton;
import java.net.MalformedURLException;
import java.net.URI;
import java.text.ParseException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jspecify.annotations.Nullable;

/** Verifies Keycloak's access tokens. A token's signature is checked once, and its expiry on every use. */
@Singleton
public final class Tokens {
    private static final String AUDIENCE = "tarn";
    private static final String SCHEME = "Bearer ";
    private static final int KEY_FETCH_MILLIS = 5_000;

    private final DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();
    private final Cache<String, Caller> verified =
            Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();
    private final Optional<String> scraperDigest;
    private final Vertx vertx;
    private final Clock clock;

    Tokens(
            @ConfigProperty(name = "tarn.oidc.issuer") String issuer,
            @ConfigProperty(name = "tarn.oidc.internal-url") Optional<String> internalUrl,
            @ConfigProperty(name = "tarn.metrics-token") Optional<String> metricsToken,
            Vertx vertx,
            Clock clock)
            throws MalformedURLException {
        this.scraperDigest = metricsToken.map(secret -> Secrets.digest(SCHEME + secret));
        this.vertx = vertx;
        this.clock = clock;
        var keys = JWKSourceBuilder.create(
                        URI.create(internalUrl.orElse(issuer) + "/protocol/openid-connect/certs")
                                .toURL(),
                        new DefaultResourceRetriever(KEY_FETCH_MILLIS, KEY_FETCH_MILLIS))
                .rateLimited(1_000)
                .outageTolerant(Duration.ofDays(1).toMillis())
                .build();
        processor.setJWSKeySelector(new JWSVerificationKeySelector<>(JWSAlgorithm.RS256, keys));
        // Keycloak's "typ" claim tells an access token from an ID token.
        processor.setJWTClaimsSetVerifier(new DefaultJWTClaimsVerifier<>(
                AUDIENCE,
                new JWTClaimsSet.Builder().issuer(issuer).claim("typ", "Bearer").build(),
                Set.of("sub", "exp")));
    }

    /**
     * Fails with UNAUTHENTICATED, or with UNAVAILABLE if Keycloak's keys have never been fetched and cannot be. The
     * metrics token is a token only where the permission is its own.
     */
    public Uni<Caller> verify(@Nullable String authorization, Permission needed) {
        if (authorization == null || !authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            return Uni.createFrom().failure(unauthenticated("The call carries no bearer token."));
        }
        if (needed == Permission.ALL_METRICS_READ && scraperDigest.equals(Optional.of(Secrets.digest(authorization)))) {
            return Uni.createFrom().item(Caller.SCRAPER);
        }
        Caller known = verified.getIfPresent(authorization);
        Uni<Caller> caller = known != null
                ? Uni.createFrom().item(known)
                : vertx.executeBlocking(
                                () -> read(
                                        authorization.substring(SCHEME.length()).strip()),
                                false)
                        .invoke(read -> verified.put(authorization, read));
        return caller.invoke(holder -> {
            if (!clock.instant().isBefore(holder.expiry())) {
                throw unauthenticated("The token has expired.");
            }
        });
    }

    private Caller read(String token) {
        try {
            JWTClaimsSet claims = processor.process(token, null);
            Map<String, Object> realm = Objects.requireNonNullElse(claims.getJSONObjectClaim("realm_access"), Map.of());
            return Caller.of(
                    claims.getSubject(),
                    Objects.requireNonNullElse(claims.getStringClaim("preferred_username"), claims.getSubject()),
                    Objects.requireNonNullElse(JSONObjectUtils.getStringList(realm, "roles"), List.of()),
                    Objects.requireNonNullElse(claims.getStringListClaim("groups"), List.of()),
                    claims.getExpirationTime().toInstant());
        } catch (RateLimitReachedException e) {
            throw new Refusal(Reason.UNAVAILABLE, "The token's key is not known yet. Try again in a second.");
        } catch (KeySourceException e) {
            throw new Refusal(
                    Reason.UNAVAILABLE, "Keycloak does not answer, so the token cannot be checked. Try again.");
        } catch (ParseException | BadJOSEException | JOSEException e) {
            throw unauthenticated(
                    "The token is not valid here: it is malformed, has expired, or is for another issuer or audience.");
        }
    }

    private static Refusal unauthenticated(String problem) {
        return new Refusal(Reason.UNAUTHENTICATED, problem + " Sign in with 'tarn login', or get a new token.");
    }
}
