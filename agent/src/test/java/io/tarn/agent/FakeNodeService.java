package io.tarn.agent;

import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import io.grpc.InsecureServerCredentials;
import io.grpc.Server;
import io.grpc.Status;
import io.grpc.okhttp.OkHttpServerBuilder;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.tarn.agent.v1.AgentMessage;
import io.tarn.agent.v1.AgentServiceGrpc;
import io.tarn.agent.v1.AgentUploadServiceGrpc;
import io.tarn.agent.v1.DownloadUploadRequest;
import io.tarn.agent.v1.DownloadUploadResponse;
import io.tarn.agent.v1.EnrolRequest;
import io.tarn.agent.v1.EnrolResponse;
import io.tarn.agent.v1.Hello;
import io.tarn.agent.v1.Provision;
import io.tarn.agent.v1.RunSpec;
import io.tarn.agent.v1.ServerMessage;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.AgentCredentials;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.core.ConditionFactory;

/** The other end of the agent protocol, on a loopback port. */
public final class FakeNodeService implements AutoCloseable {
    public static final String JOIN_TOKEN = "join-token";
    /** For the first machine. */
    public static final String REJOIN_TOKEN = "rejoin-token";

    public final List<FakeMachine> machines = new CopyOnWriteArrayList<>();
    public final Map<String, byte[]> uploads = new ConcurrentHashMap<>();
    public final AtomicInteger downloadAttempts = new AtomicInteger();
    public final AtomicInteger enrolmentAnswersToLose = new AtomicInteger();
    public volatile boolean uploadsDown;
    /** Under a second. With 0, no readings are asked for. */
    public volatile int readingMillis;

    private final Server server;

    public FakeNodeService() throws IOException {
        server = OkHttpServerBuilder.forPort(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), InsecureServerCredentials.create())
                .addService(new Agents())
                .addService(new Downloads())
                .maxInboundMessageSize(3 << 20)
                .build()
                .start();
    }

    public static ConditionFactory soon() {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(60));
    }

    public static RunSpec.Builder run(String... command) {
        return RunSpec.newBuilder()
                .setRunId(UUID.randomUUID().toString())
                .setJobId("job-1")
                .setProject("first")
                .setPool("local")
                .setUserId("id-1")
                .setUser("submitter")
                .setCpuMillis(1000)
                .addAllCommand(List.of(command));
    }

    public static RunSpec.Builder shell(String script) {
        return run("sh", "-c", script);
    }

    public static Provision.Builder step(Provision.Action action) {
        return Provision.newBuilder().setId(UUID.randomUUID().toString()).setAction(action);
    }

    public URI address() {
        return URI.create("http://127.0.0.1:" + server.getPort());
    }

    /** Waits until it is connected. */
    public FakeMachine machine(int index) {
        soon().until(() -> machines.size() > index && machines.get(index).stream != null);
        return machines.get(index);
    }

    @Override
    public void close() {
        server.shutdownNow();
    }

    private FakeMachine find(String credential) {
        return machines.stream()
                .filter(machine -> machine.credential.equals(credential))
                .findFirst()
                .orElse(null);
    }

    private final class Agents extends AgentServiceGrpc.AgentServiceImplBase {
        @Override
        public synchronized void enrol(EnrolRequest request, StreamObserver<EnrolResponse> reply) {
            if (request.getJoinToken().equals(REJOIN_TOKEN)) {
                machines.get(0).credential = request.getCredential();
                machines.get(0).revoked = false;
            } else if (!request.getJoinToken().equals(JOIN_TOKEN)) {
                reply.onError(new Refusal(Reason.INVALID_JOIN_TOKEN, "The join token has expired.").toGrpc());
                return;
            }
            if (find(request.getCredential()) == null) {
                machines.add(new FakeMachine(request));
            }
            if (enrolmentAnswersToLose.getAndDecrement() > 0) {
                reply.onError(Status.UNAVAILABLE.asException());
                return;
            }
            reply.onNext(EnrolResponse.newBuilder()
                    .setMachineId("machine-" + machines.indexOf(find(request.getCredential())))
                    .setMachineName(request.getHost().getName())
                    .setFlavor(request.getFlavor())
                    .build());
            reply.onCompleted();
        }

        @Override
        public StreamObserver<AgentMessage> connect(StreamObserver<ServerMessage> replies) {
            ((ServerCallStreamObserver<ServerMessage>) replies).setOnCancelHandler(() -> {});
            return new StreamObserver<>() {
                private FakeMachine machine;

                @Override
                public void onNext(AgentMessage message) {
                    if (message.hasHello()) {
                        greet(message.getHello());
                    } else {
                        machine.receive(message);
                    }
                }

                private void greet(Hello hello) {
                    machine = machines.stream()
                            .filter(each -> each.credential.equals(hello.getCredential())
                                    || hello.getFormerCredentialsList().contains(each.credential))
                            .findFirst()
                            .orElseThrow();
                    if (machine.revoked) {
                        replies.onError(AgentCredentials.revoked("bench").toGrpc());
                    } else if (machine.refusal != null) {
                        replies.onError(new Refusal(machine.refusal, "Refused.").toGrpc());
                    } else if (!hello.getHost()
                            .getFingerprint()
                            .equals(machine.enrolment.getHost().getFingerprint())) {
                        replies.onError(new Refusal(Reason.MACHINE_CLONED, "Cloned.").toGrpc());
                    } else {
                        machine.welcome(hello, replies, readingMillis);
                    }
                }

                @Override
                public void onError(Throwable failure) {
                    onCompleted();
                }

                @Override
                public void onCompleted() {
                    if (machine != null) {
                        machine.left(replies);
                    }
                }
            };
        }
    }

    private final class Downloads extends AgentUploadServiceGrpc.AgentUploadServiceImplBase {
        @Override
        public void downloadUpload(DownloadUploadRequest request, StreamObserver<DownloadUploadResponse> reply) {
            downloadAttempts.incrementAndGet();
            byte[] archive = uploads.get(request.getUploadKey());
            if (archive == null) {
                reply.onError(Refusal.notFound("upload", request.getUploadKey()).toGrpc());
                return;
            }
            int half = archive.length / 2;
            reply.onNext(piece(ByteString.copyFrom(archive, 0, half)));
            if (uploadsDown) {
                reply.onError(Status.UNAVAILABLE.asException());
            } else {
                reply.onNext(piece(ByteString.copyFrom(archive, half, archive.length - half)));
                reply.onCompleted();
            }
        }

        private static DownloadUploadResponse piece(ByteString data) {
            return DownloadUploadResponse.newBuilder().setData(data).build();
        }
    }
}
