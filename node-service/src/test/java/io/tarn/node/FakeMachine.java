package io.tarn.node;

import io.grpc.Channel;
import io.grpc.stub.StreamObserver;
import io.tarn.agent.v1.AgentMessage;
import io.tarn.agent.v1.AgentServiceGrpc;
import io.tarn.agent.v1.EnrolRequest;
import io.tarn.agent.v1.EnrolResponse;
import io.tarn.agent.v1.Health;
import io.tarn.agent.v1.Hello;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.Prepared;
import io.tarn.agent.v1.Provision;
import io.tarn.agent.v1.Provisioned;
import io.tarn.agent.v1.Report;
import io.tarn.agent.v1.RunEnd;
import io.tarn.agent.v1.RunSpec;
import io.tarn.agent.v1.RunStart;
import io.tarn.agent.v1.ServerMessage;
import io.tarn.api.v1.Fault;
import io.tarn.api.v1.Reading;
import io.tarn.kit.Secrets;
import io.tarn.kit.rules.Times;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;

/** A machine whose agent does as it is told, unless a test holds it back. Its runs last until they are stopped or ended. */
final class FakeMachine {
    final String name;
    final String id;
    final Set<String> runs = ConcurrentHashMap.newKeySet();
    final Queue<Provision> asked = new ConcurrentLinkedQueue<>();

    volatile Host host;
    volatile boolean obeys = true;
    volatile boolean prepares = true;
    volatile String failure = "";
    volatile boolean rebootCures = true;

    private final Channel channel;
    private final Set<String> done = new HashSet<>();
    private final Queue<Report> unsent = new ArrayDeque<>();
    private String credential = Secrets.random(40);
    private Health health = Health.getDefaultInstance();
    private Connection stream;

    FakeMachine(Channel channel, Host host, String flavor, String joinToken) {
        this.channel = channel;
        this.host = host;
        EnrolResponse enrolled = enrol(joinToken, flavor);
        this.name = enrolled.getMachineName();
        this.id = enrolled.getMachineId();
        connect();
    }

    private EnrolResponse enrol(String joinToken, String flavor) {
        return AgentServiceGrpc.newBlockingStub(channel)
                .enrol(EnrolRequest.newBuilder()
                        .setJoinToken(joinToken)
                        .setCredential(credential)
                        .setHost(host)
                        .setFlavor(flavor)
                        .build());
    }

    /** A new system, with nothing of the old one's state. */
    void reinstall(String joinToken, String system, String driver) {
        disconnect();
        credential = Secrets.random(40);
        host = booted().setFingerprint(Secrets.random(8))
                .setOperatingSystem(system)
                .setDriverVersion(driver)
                .build();
        enrol(joinToken, "");
        connect();
    }

    void reboot() {
        runs.clear();
        host = booted().build();
        connect();
    }

    private Host.Builder booted() {
        return host.toBuilder().setBootId(Secrets.random(8));
    }

    /** Returns once the session has begun, or has failed to. */
    void connect() {
        open().settled.orTimeout(90, TimeUnit.SECONDS).join();
    }

    private synchronized Connection open() {
        disconnect();
        stream = new Connection();
        stream.out = AgentServiceGrpc.newStub(channel).connect(stream);
        say(AgentMessage.newBuilder()
                .setHello(Hello.newBuilder()
                        .setCredential(credential)
                        .setInstance("agent")
                        .setHost(host)
                        .setHealth(health)
                        .addAllRunIds(runs)));
        return stream;
    }

    synchronized void disconnect() {
        if (stream != null) {
            stream.out.onCompleted();
            stream = null;
        }
    }

    synchronized boolean isConnected() {
        return stream != null;
    }

    synchronized void report(Fault... faults) {
        health = Health.newBuilder().addAllFaults(List.of(faults)).build();
        say(AgentMessage.newBuilder().setHealth(health));
    }

    /** Always with the exit code 0. */
    synchronized void measure(Instant byItsClock) {
        say(AgentMessage.newBuilder().setReading(Reading.newBuilder().setTime(Times.toProto(byItsClock))));
    }

    synchronized void end(String run, RunEnd.Cause cause) {
        send(Report.newBuilder()
                .addEnded(RunEnd.newBuilder().setRunId(run).setCause(cause).setExitCode(0)));
    }

    /** Does what it has been asked and has not done yet. */
    synchronized void carryOn() {
        asked.stream().filter(order -> !done.contains(order.getId())).toList().forEach(this::perform);
    }

    private void perform(Provision order) {
        boolean first = done.add(order.getId());
        Provisioned.Builder answer =
                Provisioned.newBuilder().setId(order.getId()).setFailure(failure);
        if (first && failure.isEmpty() && order.getAction() != Provision.Action.WIPE) {
            host = switch (order.getAction()) {
                case INSTALL_DRIVER ->
                    host.toBuilder().setDriverVersion(order.getDriverVersion()).build();
                case INSTALL_SYSTEM ->
                    booted().setOperatingSystem(order.getOperatingSystem())
                            .setDriverVersion("")
                            .build();
                default -> booted().build();
            };
            health = rebootCures ? Health.getDefaultInstance() : health;
            runs.clear();
            open();
        }
        say(AgentMessage.newBuilder()
                .setProvisioned(
                        order.getAction() == Provision.Action.WIPE
                                ? answer.setHost(host).setHealth(health)
                                : answer));
    }

    private void send(Report.Builder report) {
        unsent.add(report.build());
        if (unsent.size() == 1 && stream != null && stream.settled.isDone()) {
            say(AgentMessage.newBuilder().setReport(report));
        }
    }

    private void say(AgentMessage.Builder message) {
        if (stream != null) {
            stream.out.onNext(message.build());
        }
    }

    private synchronized void receive(Connection from, ServerMessage message) {
        if (from != stream) {
            return;
        }
        if (message.hasReportStored()) {
            unsent.remove().getEndedList().forEach(end -> runs.remove(end.getRunId()));
        }
        if ((message.hasWelcome() || message.hasReportStored()) && !unsent.isEmpty()) {
            say(AgentMessage.newBuilder().setReport(unsent.element()));
        }
        from.settled.complete(null);
        if (message.hasPrepare() && prepares) {
            say(AgentMessage.newBuilder()
                    .setPrepared(
                            Prepared.newBuilder().setNodeId(message.getPrepare().getNodeId())));
        }
        for (RunSpec run : message.getWork().getStartList()) {
            runs.add(run.getRunId());
            send(Report.newBuilder().addStarted(RunStart.newBuilder().setRunId(run.getRunId())));
        }
        message.getWork().getStopList().forEach(run -> end(run, RunEnd.Cause.STOPPED));
        if (message.hasProvision()) {
            if (!asked.contains(message.getProvision())) {
                asked.add(message.getProvision());
            }
            if (obeys || done.contains(message.getProvision().getId())) {
                perform(message.getProvision());
            }
        }
    }

    private final class Connection implements StreamObserver<ServerMessage> {
        final CompletableFuture<Void> settled = new CompletableFuture<>();
        StreamObserver<AgentMessage> out;

        @Override
        public void onNext(ServerMessage message) {
            receive(this, message);
        }

        @Override
        public void onError(Throwable failure) {
            onCompleted();
        }

        @Override
        public void onCompleted() {
            synchronized (FakeMachine.this) {
                stream = stream == this ? null : stream;
            }
            settled.complete(null);
        }
    }
}
