package io.tarn.gateway.pipeline;

import com.google.common.base.CharMatcher;
import com.google.protobuf.Message;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Owner;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Headers;
import io.tarn.contracts.Refusal;
import io.tarn.gateway.api.ApiMethod;
import io.tarn.gateway.api.Messages;
import io.tarn.gateway.forwarding.CallHeaders;
import io.tarn.gateway.forwarding.NamedService;
import io.tarn.gateway.forwarding.Services;
import io.tarn.gateway.identity.KnownProjects;
import io.tarn.gateway.identity.OwnMethods;
import io.tarn.gateway.pools.PoolVersions;
import io.tarn.gateway.pools.RemovalVerbs;
import io.tarn.gateway.pools.SeatClosing;
import io.tarn.gateway.wire.Exchange;
import io.tarn.kit.access.Access;
import io.tarn.kit.access.Caller;
import io.tarn.kit.access.Tokens;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Requests;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;

/** What happens to every call, whether it came as gRPC or as REST. It all runs on the request's event loop. */
@Singleton
public final class Pipeline {
    private static final CharMatcher PRINTABLE = CharMatcher.inRange(' ', '~');

    private final Tokens tokens;
    private final RateLimit rateLimit;
    private final KnownProjects projects;
    private final OwnMethods ownMethods;
    private final PoolVersions pools;
    private final SeatClosing seatClosing;
    private final Services services;
    private final CallLog log;
    private final Auditor auditor;
    private final Vertx vertx;
    private final Clock clock;

    Pipeline(
            Tokens tokens,
            RateLimit rateLimit,
            KnownProjects projects,
            OwnMethods ownMethods,
            PoolVersions pools,
            SeatClosing seatClosing,
            Services services,
            CallLog log,
            Auditor auditor,
            Vertx vertx,
            Clock clock) {
        this.tokens = tokens;
        this.rateLimit = rateLimit;
        this.projects = projects;
        this.ownMethods = ownMethods;
        this.pools = pools;
        this.seatClosing = seatClosing;
        this.services = services;
        this.log = log;
        this.auditor = auditor;
        this.vertx = vertx;
        this.clock = clock;
    }

    /** The call's replies. No request is read until the token has been verified. */
    public Multi<Message> run(ApiMethod method, Exchange exchange, Messages requests) {
        CallLog.Entry entry = log.start(method, exchange.trace());
        Optional<String> authorization = Optional.ofNullable(exchange.request().getHeader(Headers.AUTHORIZATION.name()))
                .filter(token -> Access.needsToken(method.permission()));
        return identify(method, authorization)
                .invoke(entry::by)
                .invoke(rateLimit::count)
                .chain(caller -> first(requests).invoke(entry::about).chain(request -> {
                    Call call = new Call(
                            method.name(), caller, exchange.trace(), idempotencyKey(exchange), Optional.empty());
                    return Uni.createFrom()
                            .deferred(() -> admit(method, caller, request))
                            .onFailure()
                            .invoke(failure -> auditor.turnedAway(method, call, request, failure))
                            .replaceWith(new Admitted(call, authorization, request));
                }))
                .onItem()
                .transformToMulti(admitted -> Multi.createFrom()
                        .deferred(() -> method.clientStreams() || method.serverStreams()
                                ? stream(method, admitted, requests)
                                : auditor.witness(
                                                method,
                                                admitted.call(),
                                                admitted.request(),
                                                () -> answer(method, admitted))
                                        .toMulti())
                        .onFailure()
                        .invoke(failure -> auditor.failed(method, admitted.call(), admitted.request(), failure)))
                .onTermination()
                .invoke(entry::end);
    }

    private Uni<Caller> identify(ApiMethod method, Optional<String> authorization) {
        return Access.needsToken(method.permission())
                ? tokens.verify(authorization.orElse(null), method.permission())
                : Uni.createFrom().item(Caller.ANONYMOUS);
    }

    private static Uni<Message> first(Messages requests) {
        return requests.next()
                .map(first -> first.orElseThrow(() -> Refusal.invalid("The call", "must have at least one message.")));
    }

    private static Optional<String> idempotencyKey(Exchange exchange) {
        Optional<String> key = Requests.idempotencyKey(exchange.request().getHeader(Headers.IDEMPOTENCY_KEY.name()));
        if (!key.map(PRINTABLE::matchesAllOf).orElse(true)) {
            throw Refusal.invalid("Idempotency-Key", "must be printable ASCII.");
        }
        return key;
    }

    private Uni<Void> admit(ApiMethod method, Caller caller, Message request) {
        String project = Requests.field(request, "project");
        Access.decide(caller, method.permission(), project).orThrow();
        Requests.check(request);
        // A role in a project shows that it exists. A platform-admin gets here without one.
        return method.takes("project") && !caller.projectRoles().containsKey(project)
                ? projects.require(project)
                : Uni.createFrom().voidItem();
    }

    private Uni<Message> answer(ApiMethod method, Admitted admitted) {
        if (NamedService.answers(method)) {
            return services.call(
                    NamedService.of(method, admitted.request()),
                    admitted.headers(),
                    admitted.request(),
                    Services.DEADLINE);
        }
        if (method.owner() == Owner.GATEWAY) {
            return ownMethods.answer(admitted.call(), admitted.request());
        }
        Uni<Message> reply = SeatClosing.answers(method)
                ? seatClosing.call(admitted.headers(), admitted.request())
                : pools.addTo(admitted.headers(), method, admitted.request())
                        .chain(headers -> services.call(method, headers, admitted.request(), Services.DEADLINE));
        return reply.invoke(pools::notice).map(answered -> RemovalVerbs.show(answered, clock.instant()));
    }

    /** A transfer that cannot be resumed is left to finish when its token expires. */
    private Multi<Message> stream(ApiMethod method, Admitted admitted, Messages rest) {
        Uni<Void> interruption = method.resumes() || method.watches()
                ? failAtExpiry(
                        admitted.call().caller(), method.resumes() ? "resume from the last cursor" : "watch again")
                : Uni.createFrom().nothing();
        return pools.addTo(admitted.headers(), method, admitted.request())
                .onItem()
                .transformToMulti(headers -> services.stream(method, headers, admitted.request(), rest, interruption));
    }

    private Uni<Void> failAtExpiry(Caller caller, String remedy) {
        return Uni.createFrom().emitter(emitter -> {
            long timer = vertx.setTimer(
                    Math.max(
                            1,
                            Duration.between(clock.instant(), caller.expiry()).toMillis()),
                    fired -> emitter.fail(new Refusal(
                            Reason.UNAUTHENTICATED, "The token has expired. Get a new one, and " + remedy + ".")));
            emitter.onTermination(() -> vertx.cancelTimer(timer));
        });
    }

    private record Admitted(Call call, Optional<String> authorization, Message request) {
        CallHeaders headers() {
            return new CallHeaders(call.trace(), authorization, call.idempotencyKey(), Optional.empty());
        }
    }
}
