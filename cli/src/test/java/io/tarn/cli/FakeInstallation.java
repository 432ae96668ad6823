package io.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Message;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.grpc.HandlerRegistry;
import io.grpc.InsecureServerCredentials;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerCallHandler;
import io.grpc.ServerMethodDefinition;
import io.grpc.okhttp.OkHttpServerBuilder;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import io.tarn.api.v1.ListPoolsResponse;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.cli.api.Address;
import io.tarn.contracts.Headers;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A gateway and an OpenID provider on loopback, which answer as a test tells them to. */
public final class FakeInstallation implements AutoCloseable {
    public record Call(
            String method,
            Message request,
            @Nullable String token,
            @Nullable String idempotencyKey) {}

    public final List<Call> calls = new CopyOnWriteArrayList<>();
    public final List<Map<String, String>> tokenRequests = new CopyOnWriteArrayList<>();
    /** OAuth errors to answer the next token requests with. */
    public final Queue<String> tokenErrors = new ConcurrentLinkedQueue<>();

    public final Set<String> rejectedTokens = ConcurrentHashMap.newKeySet();

    private final Map<String, ServerMethodDefinition<?, ?>> methods = new ConcurrentHashMap<>();
    private final AtomicInteger issued = new AtomicInteger();
    private final HttpServer provider;
    private final int port;
    private Server gateway;

    FakeInstallation() throws IOException {
        provider = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        provider.createContext("/", this::provide);
        provider.start();
        gateway = listen(0);
        port = gateway.getPort();
    }

    public Address address() {
        return new Address(false, "127.0.0.1", port);
    }

    public String issuer() {
        return "http://127.0.0.1:" + provider.getAddress().getPort() + "/realm";
    }

    public <Q extends Message, R> void answer(MethodDescriptor<Q, R> method, Function<Q, R> answer) {
        stream(method, (request, replies) -> {
            replies.onNext(answer.apply(request));
            replies.onCompleted();
        });
    }

    public <Q extends Message, R> void stream(MethodDescriptor<Q, R> method, BiConsumer<Q, StreamObserver<R>> answer) {
        handle(
                method,
                (call, headers) -> ServerCalls.<Q, R>asyncServerStreamingCall((request, replies) -> {
                            String token = headers.get(Headers.AUTHORIZATION);
                            calls.add(new Call(
                                    method.getBareMethodName(), request, token, headers.get(Headers.IDEMPOTENCY_KEY)));
                            try {
                                if (token != null && rejectedTokens.contains(token)) {
                                    throw new Refusal(Reason.UNAUTHENTICATED, "The token has expired.");
                                }
                                answer.accept(request, replies);
                            } catch (Refusal refusal) {
                                replies.onError(refusal.toGrpc());
                            }
                        })
                        .startCall(call, headers));
    }

    public <Q, R> void handle(MethodDescriptor<Q, R> method, ServerCallHandler<Q, R> handler) {
        methods.put(method.getFullMethodName(), ServerMethodDefinition.create(method, handler));
    }

    public void pools(String... names) {
        ListPoolsResponse.Builder reply = ListPoolsResponse.newBuilder();
        Stream.of(names).forEach(name -> reply.addPoolsBuilder().setName(name));
        answer(PoolServiceGrpc.getListPoolsMethod(), request -> reply.build());
    }

    public <Q extends Message> List<Q> requests(Class<Q> type) {
        return calls.stream()
                .map(Call::request)
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    /** Cuts every connection. */
    public void stopGateway() throws InterruptedException {
        gateway.shutdownNow().awaitTermination();
    }

    public void startGateway() throws IOException {
        gateway = listen(port);
    }

    private Server listen(int on) throws IOException {
        return OkHttpServerBuilder.forPort(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), on), InsecureServerCredentials.create())
                .fallbackHandlerRegistry(new HandlerRegistry() {
                    @Override
                    public ServerMethodDefinition<?, ?> lookupMethod(String name, String authority) {
                        return methods.get(name);
                    }
                })
                .build()
                .start();
    }

    private void provide(HttpExchange exchange) throws IOException {
        Map<String, String> form = new HashMap<>();
        for (String field : new String(exchange.getRequestBody().readAllBytes(), UTF_8).split("&", -1)) {
            String[] parts = field.split("=", 2);
            form.put(parts[0], URLDecoder.decode(parts[parts.length - 1], UTF_8));
        }
        String reply = switch (exchange.getRequestURI().getPath()) {
            case "/realm/device" ->
                "{'device_code':'d','user_code':'ABCD-EFGH','verification_uri':'http://page','interval':2,'expires_in':60}";
            case "/realm/token" -> token(form);
            case "/realm/revoke" -> {
                tokenRequests.add(form);
                yield "";
            }
            default ->
                "{'device_authorization_endpoint':'%1$s/device','token_endpoint':'%1$s/token'}".formatted(issuer());
        };
        exchange.sendResponseHeaders(reply.startsWith("{'error") ? 400 : 200, 0);
        exchange.getResponseBody().write(reply.replace('\'', '"').getBytes(UTF_8));
        exchange.close();
    }

    private String token(Map<String, String> form) {
        tokenRequests.add(form);
        String error = tokenErrors.poll();
        return error != null
                ? "{'error':'" + error + "'}"
                : "{'access_token':'token-%1$d','refresh_token':'refresh-%1$d','expires_in':300}"
                        .formatted(issued.incrementAndGet());
    }

    @Override
    public void close() {
        gateway.shutdownNow();
        provider.stop(0);
    }
}
