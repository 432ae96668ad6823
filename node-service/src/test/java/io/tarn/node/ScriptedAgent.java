package io.tarn.node;

import static io.tarn.kit.testing.Patience.until;

import io.grpc.Channel;
import io.grpc.stub.StreamObserver;
import io.tarn.agent.v1.AgentMessage;
import io.tarn.agent.v1.AgentServiceGrpc;
import io.tarn.agent.v1.Hello;
import io.tarn.agent.v1.Prepared;
import io.tarn.agent.v1.Report;
import io.tarn.agent.v1.ServerMessage;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** An agent's session, in which the test says what is said. */
final class ScriptedAgent implements AutoCloseable {
    final CompletableFuture<Throwable> ended = new CompletableFuture<>();

    private final Queue<ServerMessage> received = new java.util.concurrent.ConcurrentLinkedQueue<>();
    private final StreamObserver<AgentMessage> out;
    private boolean closed;

    ScriptedAgent(Channel channel, Hello.Builder hello) {
        out = AgentServiceGrpc.newStub(channel).connect(new StreamObserver<>() {
            @Override
            public void onNext(ServerMessage message) {
                received.add(message);
            }

            @Override
            public void onError(Throwable failure) {
                ended.complete(failure);
            }

            @Override
            public void onCompleted() {
                ended.complete(null);
            }
        });
        say(AgentMessage.newBuilder().setHello(hello));
    }

    void say(AgentMessage.Builder message) {
        out.onNext(message.build());
    }

    /** Takes the first such message, once it has come. */
    ServerMessage expect(Predicate<ServerMessage> wanted) {
        ServerMessage message = until(() -> received.stream().filter(wanted).findFirst(), Optional::isPresent)
                .orElseThrow();
        received.remove(message);
        return message;
    }

    void prepare() {
        String nodeId = expect(ServerMessage::hasPrepare).getPrepare().getNodeId();
        say(AgentMessage.newBuilder().setPrepared(Prepared.newBuilder().setNodeId(nodeId)));
    }

    void report(Report.Builder report) {
        say(AgentMessage.newBuilder().setReport(report));
        expect(ServerMessage::hasReportStored);
    }

    Reason refusal() {
        return Refusal.in(ended.orTimeout(90, TimeUnit.SECONDS).join())
                .orElseThrow()
                .reason();
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            out.onCompleted();
        }
        ended.orTimeout(90, TimeUnit.SECONDS).join();
    }
}
