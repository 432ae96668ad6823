package io.tarn.gateway.forwarding;

import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import com.google.protobuf.Message;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Owner;
import io.tarn.gateway.api.ApiMethod;
import io.tarn.gateway.api.Messages;
import io.tarn.kit.api.AbsentAgent;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.RequestOptions;
import jakarta.inject.Singleton;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.eclipse.microprofile.config.Config;
import org.jboss.logging.Logger;

/**
 * Calls the four services, from an event loop. Each loop has its own connection to each service, so that a call stays
 * on one thread; a call that finds none makes one, so that a service is in use again as soon as it is back.
 * A call that cannot connect tries the service's other replicas. One that may have taken effect is never sent again.
 */
@Singleton
public final class Services {
    public static final Duration DEADLINE = Duration.ofSeconds(10);

    private static final Logger LOG = Logger.getLogger(Services.class);
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);
    private static final Duration PING_INTERVAL = Duration.ofSeconds(5);
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(20);
    // With another replica to move to, a hang is worth finding sooner.
    private static final Duration REPLICA_PING_INTERVAL = Duration.ofSeconds(1);
    private static final Duration REPLICA_SILENCE = Duration.ofSeconds(4);
    private static final Duration PARTING = Duration.ofSeconds(1);
    // Far apart, so that thousands of callers who have stopped reading do not hold up the others on the connection.
    private static final int STREAM_WINDOW_BYTES = 256 * 1024;
    private static final int CONNECTION_WINDOW_BYTES = 1 << 30;

    private final Vertx vertx;
    private final Map<Owner, Replicas> replicas = new EnumMap<>(Owner.class);
    private final Map<Line, HttpClient> clients = new ConcurrentHashMap<>();

    Services(Vertx vertx, Config config) {
        this.vertx = vertx;
        ApiMethod.PUBLIC.stream()
                .map(ApiMethod::owner)
                .filter(owner -> owner != Owner.GATEWAY)
                .distinct()
                .forEach(owner -> replicas.put(
                        owner, new Replicas("TARN_" + owner, config.getValue("tarn." + name(owner), String.class))));
    }

    static String name(Owner owner) {
        return owner.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public Uni<Message> call(ApiMethod method, CallHeaders headers, Message request, Duration deadline) {
        return Uni.createFrom().deferred(() -> {
            ServiceCall call = new ServiceCall(method);
            long timer =
                    vertx.setTimer(deadline.toMillis(), fired -> call.stop(ServiceCall.unavailable(method.owner())));
            call.start(connect(method), headers, request, null);
            return call.next()
                    .call(call::next)
                    .map(reply -> reply.orElseThrow())
                    .onTermination()
                    .invoke(() -> {
                        vertx.cancelTimer(timer);
                        call.close();
                    });
        });
    }

    /**
     * For a method that streams either way. It has no deadline.
     *
     * @param rest read only if the method's client streams
     * @param interruption ends the call, if it fails
     */
    public Multi<Message> stream(
            ApiMethod method, CallHeaders headers, Message first, Messages rest, Uni<Void> interruption) {
        Replicas service = requireNonNull(replicas.get(method.owner()));
        return findingAgent(service.inTurn(), untried -> {
            ServiceCall call = new ServiceCall(method);
            var watch = interruption.subscribe().with(nothing -> {}, call::stop);
            // A tunnel's later requests are left unread until it is open, as they may be for another replica.
            CompletableFuture<Boolean> answered = new CompletableFuture<>();
            Messages later = method.tunnels()
                    ? () -> Uni.createFrom().completionStage(answered).chain(rest::next)
                    : rest;
            call.start(connect(method, service, untried), headers, first, method.clientStreams() ? later : null);
            return call.all()
                    .invoke(() -> answered.complete(true))
                    .onTermination()
                    .invoke(() -> {
                        watch.cancel();
                        call.close();
                    });
        });
    }

    /** Only the replica that holds an agent's stream can reach that agent. The others say so before they do anything. */
    private static Multi<Message> findingAgent(
            List<HostAndPort> untried, Function<List<HostAndPort>, Multi<Message>> attempt) {
        return Multi.createFrom()
                .deferred(() -> attempt.apply(untried))
                .onFailure(failure -> untried.size() > 1 && AbsentAgent.isCauseOf(failure))
                .recoverWithMulti(failure -> findingAgent(untried.subList(1, untried.size()), attempt));
    }

    private Future<HttpClientRequest> connect(ApiMethod method) {
        Replicas service = requireNonNull(replicas.get(method.owner()));
        return connect(method, service, service.inTurn());
    }

    private Future<HttpClientRequest> connect(ApiMethod method, Replicas service, List<HostAndPort> untried) {
        HostAndPort address = untried.get(0);
        return client(new Line(Thread.currentThread(), service, address))
                .request(options(method, address))
                .recover(failure -> {
                    service.leave(address);
                    return untried.size() == 1
                            ? Future.failedFuture(failure)
                            : connect(method, service, untried.subList(1, untried.size()));
                });
    }

    private static RequestOptions options(ApiMethod method, HostAndPort address) {
        return new RequestOptions()
                .setMethod(HttpMethod.POST)
                .setHost(address.getHost())
                .setPort(address.getPort())
                .setURI("/" + method.name())
                .setConnectTimeout(CONNECT_TIMEOUT.toMillis());
    }

    private HttpClient client(Line line) {
        return clients.computeIfAbsent(
                line,
                unused -> vertx.httpClientBuilder()
                        .with(new HttpClientOptions()
                                .setProtocolVersion(HttpVersion.HTTP_2)
                                .setHttp2ClearTextUpgrade(false)
                                .setConnectTimeout((int) CONNECT_TIMEOUT.toMillis())
                                .setReadIdleTimeout((int) LONGEST_SILENCE.toSeconds())
                                .setInitialSettings(new Http2Settings().setInitialWindowSize(STREAM_WINDOW_BYTES))
                                .setHttp2ConnectionWindowSize(CONNECTION_WINDOW_BYTES))
                        .withConnectHandler(connection -> watch(connection, line))
                        .build());
    }

    private void watch(HttpConnection connection, Line line) {
        // A service that lives answers pings, so silence means that it hangs or is cut off.
        long timer = line.service().areSeveral()
                ? vertx.setPeriodic(REPLICA_PING_INTERVAL.toMillis(), fired -> leaveIfSilent(connection, line))
                : vertx.setPeriodic(PING_INTERVAL.toMillis(), fired -> warnIfSilent(connection, line));
        connection.closeHandler(closed -> {
            vertx.cancelTimer(timer);
            LOG.infof("The connection to %s has closed", line.address());
        });
        connection.goAwayHandler(leaving -> {
            if (leaving.getErrorCode() != 0) {
                LOG.warnf(
                        "%s ends its connection with HTTP/2 error %d: %s",
                        line.address(), leaving.getErrorCode(), leaving.getDebugData());
            }
            // A service that is stopping waits for its streams, which would never end by themselves.
            vertx.setTimer(PARTING.toMillis(), fired -> connection.close());
        });
        connection.exceptionHandler(broken -> {
            // Each write that was under way fails with this, once it has closed.
            if (!(broken instanceof ClosedChannelException)) {
                LOG.warnf("The connection to %s has failed: %s", line.address(), broken);
            }
        });
    }

    /** Closing it fails its calls and ends its streams, whose callers then come to the next replica. */
    private static void leaveIfSilent(HttpConnection connection, Line line) {
        ping(connection)
                .timeout(REPLICA_SILENCE.toMillis(), TimeUnit.MILLISECONDS)
                .onFailure(silence -> {
                    line.service().leave(line.address());
                    connection.close();
                });
    }

    private static void warnIfSilent(HttpConnection connection, Line line) {
        ping(connection)
                .timeout(PING_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)
                .onFailure(silence -> {
                    if (silence instanceof TimeoutException) {
                        LOG.warnf("%s has not answered a ping", line.address());
                    }
                });
    }

    private static Future<Buffer> ping(HttpConnection connection) {
        return connection.ping(Buffer.buffer(new byte[8]));
    }

    private record Line(Thread loop, Replicas service, HostAndPort address) {}
}
