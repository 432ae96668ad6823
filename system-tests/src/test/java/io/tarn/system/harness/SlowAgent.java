package io.tarn.system.harness;

import static io.tarn.kit.testing.Patience.until;

import io.grpc.Channel;
import io.grpc.stub.StreamObserver;
import io.tarn.agent.v1.AgentMessage;
import io.tarn.agent.v1.AgentServiceGrpc;
import io.tarn.agent.v1.EnrolRequest;
import io.tarn.agent.v1.Hello;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.Prepared;
import io.tarn.agent.v1.Report;
import io.tarn.agent.v1.RunEnd;
import io.tarn.agent.v1.RunStart;
import io.tarn.agent.v1.ServerMessage;
import io.tarn.api.v1.Size;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.Semaphore;

/** An agent that runs nothing, and reports only when the test tells it to. */
public final class SlowAgent implements StreamObserver<ServerMessage>, AutoCloseable {
    private final Queue<String> runs = new java.util.concurrent.ConcurrentLinkedQueue<>();
    private final Semaphore stored = new Semaphore(0);
    private final StreamObserver<AgentMessage> out;

    public SlowAgent(Channel gateway, String joinToken, String flavor) {
        String credential = UUID.randomUUID().toString();
        Host host = Host.newBuilder()
                .setName(flavor)
                .setFingerprint(credential)
                .setSimulated(true)
                .setSize(Size.newBuilder()
                        .setArchitecture("x86_64")
                        .setCpuMillis(4000)
                        .setMemoryBytes(8L << 30))
                .build();
        AgentServiceGrpc.newBlockingStub(gateway)
                .enrol(EnrolRequest.newBuilder()
                        .setJoinToken(joinToken)
                        .setCredential(credential)
                        .setHost(host)
                        .setFlavor(flavor)
                        .build());
        out = AgentServiceGrpc.newStub(gateway).connect(this);
        say(AgentMessage.newBuilder()
                .setHello(Hello.newBuilder()
                        .setCredential(credential)
                        .setInstance("only")
                        .setHost(host)));
    }

    public String nextRun() {
        until(runs::size, count -> count > 0);
        return runs.remove();
    }

    public void reportStart(String run) {
        report(Report.newBuilder().addStarted(RunStart.newBuilder().setRunId(run)));
    }

    public void reportEnd(String run, RunEnd.Cause cause) {
        report(Report.newBuilder()
                .addEnded(RunEnd.newBuilder().setRunId(run).setCause(cause).setExitCode(0)));
    }

    private void report(Report.Builder report) {
        say(AgentMessage.newBuilder().setReport(report));
        until(stored::tryAcquire, acquired -> acquired);
    }

    private synchronized void say(AgentMessage.Builder message) {
        out.onNext(message.build());
    }

    @Override
    public void onNext(ServerMessage message) {
        message.getWork().getStartList().forEach(spec -> runs.add(spec.getRunId()));
        if (message.hasPrepare()) {
            say(AgentMessage.newBuilder()
                    .setPrepared(
                            Prepared.newBuilder().setNodeId(message.getPrepare().getNodeId())));
        } else if (message.hasReportStored()) {
            stored.release();
        }
    }

    @Override
    public void onError(Throwable failure) {}

    @Override
    public void onCompleted() {}

    @Override
    public synchronized void close() {
        out.onCompleted();
    }
}
