package io.tarn.gateway.forwarding;

import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import com.google.protobuf.Message;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Owner;
import io.tarn.gateway.api.ApiMethod;
import io.tarn.gateway.api.Messages;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.RequestOptions;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.microprofile.config.Config;

/**
 * Calls the four services, from an event loop. Each loop has its own connection to each service, so that a call stays
 * on one thread; a call that finds none makes one, so that a service is in use again as soon as it is back.
 */
@Singleton
public final class Services {
    public static final Duration DEADLINE = Duration.ofSeconds(10);

    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);
    private static final Duration PING_INTERVAL = Duration.ofSeconds(5);
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(20);
    private static final Duration PARTING = Duration.ofSeconds(1);
    // Far apart, so that thousands of callers who have stopped reading do not hold up the others on the connection.
    private static final int STREAM_WINDOW_BYTES = 256 * 1024;
    private static final int CONNECTION_WINDOW_BYTES = 1 << 30;

    private final Vertx vertx;
    private final Map<Owner, HostAndPort> addresses = new EnumMap<>(Owner.class);
    private final Map<Thread, HttpClient> clients = new ConcurrentHashMap<>();

    Services(Vertx vertx, Config config) {
        this.vertx = vertx;
        ApiMethod.PUBLIC.stream()
                .map(ApiMethod::owner)
                .filter(owner -> owner != Owner.GATEWAY)
                .distinct()
                .forEach(owner -> addresses.put(owner, address(config, owner)));
    }

    static String name(Owner owner) {
        return owner.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static HostAndPort address(Config config, Owner owner) {
        String text = config.getValue("tarn." + name(owner), String.class).strip();
        HostAndPort address = HostAndPort.fromString(text);
        if (!address.hasPort()) {
            throw new IllegalArgumentException("TARN_%s must be host:port, and is '%s'.".formatted(owner, text));
        }
        return address;
    }

    public Uni<Message> call(ApiMethod method, CallHeaders headers, Message request, Duration deadline) {
        return Uni.createFrom().deferred(() -> {
            ServiceCall call = new ServiceCall(method);
            long timer =
                    vertx.setTimer(deadline.toMillis(), fired -> call.stop(ServiceCall.unavailable(method.owner())));
            call.start(client().request(options(method)), headers, request, null);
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
        return Multi.createFrom().deferred(() -> {
            ServiceCall call = new ServiceCall(method);
            var watch = interruption.subscribe().with(nothing -> {}, call::stop);
            call.start(client().request(options(method)), headers, first, method.clientStreams() ? rest : null);
            return call.all().onTermination().invoke(() -> {
                watch.cancel();
                call.close();
            });
        });
    }

    private RequestOptions options(ApiMethod method) {
        HostAndPort address = requireNonNull(addresses.get(method.owner()));
        return new RequestOptions()
                .setMethod(HttpMethod.POST)
                .setHost(address.getHost())
                .setPort(address.getPort())
                .setURI("/" + method.name())
                .setConnectTimeout(CONNECT_TIMEOUT.toMillis());
    }

    private HttpClient client() {
        return clients.computeIfAbsent(
                Thread.currentThread(),
                loop -> vertx.httpClientBuilder()
                        .with(new HttpClientOptions()
                                .setProtocolVersion(HttpVersion.HTTP_2)
                                .setHttp2ClearTextUpgrade(false)
                                .setConnectTimeout((int) CONNECT_TIMEOUT.toMillis())
                                .setReadIdleTimeout((int) LONGEST_SILENCE.toSeconds())
                                .setInitialSettings(new Http2Settings().setInitialWindowSize(STREAM_WINDOW_BYTES))
                                .setHttp2ConnectionWindowSize(CONNECTION_WINDOW_BYTES))
                        .withConnectHandler(this::watch)
                        .build());
    }

    private void watch(HttpConnection connection) {
        // A service that lives answers pings, so silence means that it hangs or is cut off.
        long timer = vertx.setPeriodic(PING_INTERVAL.toMillis(), fired -> connection.ping(Buffer.buffer(new byte[8])));
        connection.closeHandler(closed -> vertx.cancelTimer(timer));
        // A service that is stopping waits for its streams, which would never end by themselves.
        connection.goAwayHandler(leaving -> vertx.setTimer(PARTING.toMillis(), fired -> connection.close()));
        // Each call on the connection hears of the failure, and reports it.
        connection.exceptionHandler(broken -> {});
    }
}
