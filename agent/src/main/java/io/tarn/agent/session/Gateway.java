package io.tarn.agent.session;

import io.grpc.Channel;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.okhttp.OkHttpChannelBuilder;
import io.tarn.agent.AgentException;
import io.tarn.agent.v1.AgentServiceGrpc;
import io.tarn.agent.v1.EnrolRequest;
import io.tarn.agent.v1.EnrolResponse;
import io.tarn.contracts.Refusal;
import java.net.URI;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** One connection to the gateway, which many sessions can share. Thread-safe. */
public final class Gateway implements AutoCloseable {
    private static final int MOST_MESSAGE_BYTES = 16 << 20;
    private static final Duration ENROLMENT_DEADLINE = Duration.ofSeconds(20);
    private static final Duration BETWEEN_ATTEMPTS = Duration.ofMillis(200);
    private static final Duration BETWEEN_REPLACEMENTS = Duration.ofSeconds(5);
    private static final Set<Status.Code> PASSING = EnumSet.of(
            Status.Code.UNAVAILABLE,
            Status.Code.DEADLINE_EXCEEDED,
            Status.Code.RESOURCE_EXHAUSTED,
            Status.Code.CANCELLED,
            Status.Code.ABORTED,
            Status.Code.INTERNAL,
            Status.Code.UNKNOWN);

    private final URI address;
    private final ManagedChannel channel;
    private long nextAttempt = System.nanoTime();
    private long nextReplacement = System.nanoTime();

    public Gateway(URI address, Trust trust) {
        boolean secure = "https".equalsIgnoreCase(address.getScheme());
        if (!(secure || "http".equalsIgnoreCase(address.getScheme()))
                || address.getHost() == null
                || address.getPort() > 65_535) {
            throw new AgentException("The agent's address is written like https://host:8443 or"
                    + " http://host:8080, not '" + address + "'.");
        }
        this.address = address;
        this.channel = OkHttpChannelBuilder.forAddress(
                        address.getHost(),
                        address.getPort() >= 0 ? address.getPort() : secure ? 443 : 80,
                        secure ? trust.channelCredentials() : InsecureChannelCredentials.create())
                .maxInboundMessageSize(MOST_MESSAGE_BYTES)
                .disableRetry()
                .directExecutor()
                .build();
    }

    /** Whether a failed call is worth making again as it is. */
    public static boolean isPassing(Throwable failure) {
        return PASSING.contains(Status.fromThrowable(failure).getCode());
    }

    public static String describe(Throwable failure) {
        Status status = Status.fromThrowable(failure);
        String cause = status.getCause() == null ? null : status.getCause().getMessage();
        return Refusal.in(failure)
                .map(Refusal::getMessage)
                .or(() -> Trust.objection(failure))
                .or(() -> Optional.ofNullable(cause))
                .or(() -> Optional.ofNullable(status.getDescription()))
                .orElse(status.getCode().name());
    }

    public URI address() {
        return address;
    }

    /** For a new call. gRPC would wait up to two minutes to connect again; callers have their own, shorter pauses. */
    public synchronized Channel channel() {
        if (System.nanoTime() - nextAttempt >= 0) {
            nextAttempt = System.nanoTime() + BETWEEN_ATTEMPTS.toNanos();
            channel.resetConnectBackoff();
        }
        return channel;
    }

    /** Makes later calls use a new connection, when this one has gone silent. */
    synchronized void replaceConnection() {
        if (System.nanoTime() - nextReplacement >= 0) {
            nextReplacement = System.nanoTime() + BETWEEN_REPLACEMENTS.toNanos();
            channel.enterIdle();
        }
    }

    /** Tries once. Empty if Tarn does not answer now. */
    public Optional<EnrolResponse> enrol(EnrolRequest request) {
        return enrol(request, why -> {});
    }

    /** The same, and tells why there was no answer. */
    public Optional<EnrolResponse> enrol(EnrolRequest request, Consumer<String> unanswered) {
        try {
            return Optional.of(AgentServiceGrpc.newBlockingStub(channel())
                    .withDeadlineAfter(ENROLMENT_DEADLINE.toSeconds(), TimeUnit.SECONDS)
                    .enrol(request));
        } catch (StatusRuntimeException e) {
            if (Trust.objection(e).isPresent()) {
                throw new AgentException("The machine does not enrol at " + address + ": " + describe(e) + ".", e);
            }
            if (isPassing(e)) {
                unanswered.accept(describe(e));
                return Optional.empty();
            }
            throw new AgentException("Tarn at " + address + " refused to enrol the machine: " + describe(e), e);
        }
    }

    @Override
    public void close() {
        channel.shutdownNow();
    }
}
