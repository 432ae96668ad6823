package io.tarn.gateway.sessions;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.gateway.identity.CodeFlow;
import io.tarn.gateway.identity.CodeFlow.Grant;
import io.tarn.gateway.wire.Exchange;
import io.tarn.kit.Secrets;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Browsers' sessions. All that one needs is in its cookie, so it outlives a restart and suits any replica. */
@Singleton
public final class Sessions {
    /** No form or link can send a header, and no script of another origin is allowed to send this one. */
    private static final String HEADER = "Tarn-Session";

    private final SealedCookies cookies;
    private final Grants grants;
    private final CodeFlow flow;
    private final PublicUrl url;

    Sessions(SealedCookies cookies, Grants grants, CodeFlow flow, PublicUrl url) {
        this.cookies = cookies;
        this.grants = grants;
        this.flow = flow;
        this.url = url;
    }

    /** Gives a request that has a session's cookie, and no Authorization header, the person's token as that header. */
    public Uni<Void> authorize(Exchange exchange) {
        MultiMap headers = exchange.request().headers();
        Optional<Session> session = headers.contains(HttpHeaders.AUTHORIZATION) ? Optional.empty() : read(exchange);
        if (session.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        // A shared cache holds back only from what was asked for with an Authorization header.
        exchange.response().putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        return fromOwnPage(headers)
                .chain(() -> grants.of(session.get()))
                .invoke(grant -> {
                    headers.set(HttpHeaders.AUTHORIZATION, grant.authorization());
                    Session newest = session.get().orNewer(grant);
                    if (!newest.equals(session.get())) {
                        cookies.write(exchange, Session.COOKIE, newest.json());
                    }
                })
                .replaceWithVoid();
    }

    void open(Exchange exchange, Grant grant) {
        Session session = Session.of(Secrets.random(26), grant);
        grants.keep(session.id(), grant);
        cookies.write(exchange, Session.COOKIE, session.json());
    }

    /** While Keycloak is down the cookie stays: without it, the session there could never be ended. */
    Uni<Void> close(Exchange exchange) {
        return fromOwnPage(exchange.request().headers())
                .chain(() ->
                        read(exchange).map(this::end).orElse(Uni.createFrom().voidItem()))
                .invoke(() -> cookies.clear(exchange, Session.COOKIE));
    }

    private Uni<Void> end(Session session) {
        return flow.end(session.refreshToken()).invoke(() -> grants.forget(session.id()));
    }

    private Optional<Session> read(Exchange exchange) {
        return cookies.read(exchange, Session.COOKIE).map(Session::parse);
    }

    private Uni<Void> fromOwnPage(MultiMap headers) {
        if (url.isCrossOrigin(headers)) {
            return Uni.createFrom()
                    .failure(new Refusal(
                            Reason.PERMISSION_DENIED,
                            "The call comes from another origin, and a session serves only the pages of %s. Send a bearer token."
                                    .formatted(url.origin())));
        }
        if (!"1".equals(headers.get(HEADER))) {
            return Uni.createFrom()
                    .failure(new Refusal(
                            Reason.UNAUTHENTICATED,
                            "A session's cookie counts only with the header '" + HEADER + ": 1'."));
        }
        return Uni.createFrom().voidItem();
    }
}
