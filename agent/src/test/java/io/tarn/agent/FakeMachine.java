package io.tarn.agent;

import static io.tarn.agent.FakeNodeService.soon;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import io.tarn.agent.v1.AgentMessage;
import io.tarn.agent.v1.EnrolRequest;
import io.tarn.agent.v1.FilePiece;
import io.tarn.agent.v1.Health;
import io.tarn.agent.v1.Heartbeat;
import io.tarn.agent.v1.Hello;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.LogChunk;
import io.tarn.agent.v1.Prepare;
import io.tarn.agent.v1.Provision;
import io.tarn.agent.v1.Provisioned;
import io.tarn.agent.v1.ReadFiles;
import io.tarn.agent.v1.Report;
import io.tarn.agent.v1.ReportStored;
import io.tarn.agent.v1.RotateCredential;
import io.tarn.agent.v1.RunEnd;
import io.tarn.agent.v1.RunSpec;
import io.tarn.agent.v1.RunStart;
import io.tarn.agent.v1.ServerMessage;
import io.tarn.agent.v1.TunnelOrder;
import io.tarn.agent.v1.Welcome;
import io.tarn.agent.v1.Work;
import io.tarn.api.v1.Fault;
import io.tarn.api.v1.Reading;
import io.tarn.api.v1.Reason;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;

/** An enrolled machine, and all that it has said. */
public final class FakeMachine {
    public final EnrolRequest enrolment;
    public final List<Hello> hellos = new CopyOnWriteArrayList<>();
    public final BlockingQueue<Report> reports = new LinkedBlockingQueue<>();
    public final Map<String, RunStart> starts = new ConcurrentHashMap<>();
    public final Map<String, RunEnd> ends = new ConcurrentHashMap<>();
    public final List<Reading> readings = new CopyOnWriteArrayList<>();
    public volatile String credential;
    public volatile boolean revoked;
    public volatile boolean silent;
    public volatile boolean storing = true;
    public volatile Reason refusal;

    private final Map<String, byte[]> logs = new ConcurrentHashMap<>();
    private final BlockingQueue<String> prepared = new LinkedBlockingQueue<>();
    private final BlockingQueue<FilePiece> pieces = new LinkedBlockingQueue<>();
    private final BlockingQueue<Provisioned> provisioned = new LinkedBlockingQueue<>();
    private volatile Health health = Health.getDefaultInstance();
    private final Map<String, FakeTunnel> tunnels = new ConcurrentHashMap<>();
    volatile StreamObserver<ServerMessage> stream;

    FakeMachine(EnrolRequest enrolment) {
        this.enrolment = enrolment;
        this.credential = enrolment.getCredential();
    }

    public String start(RunSpec.Builder run) {
        send(Work.newBuilder().addStart(run));
        return run.getRunId();
    }

    public RunEnd runToEnd(RunSpec.Builder run) {
        return end(start(run));
    }

    public String output(RunSpec.Builder run) {
        return log(runToEnd(run).getRunId());
    }

    public void stop(String runId) {
        send(Work.newBuilder().addStop(runId));
    }

    public void send(Work.Builder work) {
        send(ServerMessage.newBuilder().setWork(work));
    }

    public RunEnd end(String runId) {
        return eventually(() -> ends.get(runId));
    }

    public String log(String runId) {
        return new String(logs.getOrDefault(runId, new byte[0]), UTF_8);
    }

    /** Waits for the run to print a whole line. */
    public String firstLine(String runId) {
        return soon().until(() -> log(runId), log -> log.contains("\n"))
                .lines()
                .findFirst()
                .orElseThrow();
    }

    /** Always as the same node, so every call but the first is a repeat. */
    public void prepare(String project) {
        String node = "node-1";
        send(ServerMessage.newBuilder()
                .setPrepare(Prepare.newBuilder().setNodeId(node).setProject(project)));
        soon().until(() -> node.equals(prepared.poll()));
    }

    /** Asks for the step without waiting. */
    public void ask(Provision.Builder step) {
        send(ServerMessage.newBuilder().setProvision(step));
    }

    public Provisioned provision(Provision.Builder step) {
        ask(step);
        return nextProvisioned();
    }

    public Provisioned nextProvisioned() {
        return eventually(provisioned::poll);
    }

    /** As its last Hello gave it. */
    public Host host() {
        return hellos.get(hellos.size() - 1).getHost();
    }

    /** Waits until it has this many. */
    public List<Fault> faults(int count) {
        return soon().until(() -> health.getFaultsList(), faults -> faults.size() == count);
    }

    /** Waits for such a one to come after this call. */
    public Reading reading(Predicate<Reading> wanted) {
        int earlier = readings.size();
        return eventually(
                () -> readings.stream().skip(earlier).filter(wanted).findFirst().orElse(null));
    }

    /** Waits for the Hello with this number, from 1, and for the welcome to it. */
    public Hello hello(int number) {
        soon().until(() -> hellos.size() >= number);
        synchronized (this) {
            return hellos.get(number - 1);
        }
    }

    public FilePiece read(String transferId, String runId, String path) {
        send(ServerMessage.newBuilder()
                .setReadFiles(ReadFiles.newBuilder()
                        .setTransferId(transferId)
                        .setRunId(runId)
                        .setPath(path)));
        return eventually(pieces::poll);
    }

    FakeTunnel exec(String runId, String... command) {
        return open(TunnelOrder.Open.newBuilder().setRunId(runId).addAllCommand(List.of(command)));
    }

    FakeTunnel forward(String runId, int port) {
        return open(TunnelOrder.Open.newBuilder().setRunId(runId).setPort(port));
    }

    private FakeTunnel open(TunnelOrder.Open.Builder target) {
        String id = UUID.randomUUID().toString();
        FakeTunnel tunnel =
                new FakeTunnel(order -> send(ServerMessage.newBuilder().setTunnelOrder(order.setTunnelId(id))));
        tunnels.put(id, tunnel);
        tunnel.order(TunnelOrder.newBuilder().setOpen(target));
        return tunnel;
    }

    public void askForRotation() {
        send(ServerMessage.newBuilder().setRotateCredential(RotateCredential.getDefaultInstance()));
    }

    public synchronized void disconnect() {
        stream.onError(Status.UNAVAILABLE.asException());
        stream = null;
    }

    public void awaitDisconnected() {
        soon().until(() -> stream == null);
    }

    private synchronized void send(ServerMessage.Builder message) {
        if (stream != null) {
            stream.onNext(message.build());
        }
    }

    synchronized void welcome(Hello hello, StreamObserver<ServerMessage> replies, int readingMillis) {
        health = hello.getHealth();
        credential = hello.getCredential();
        hellos.add(hello);
        stream = replies;
        send(ServerMessage.newBuilder()
                .setWelcome(Welcome.newBuilder()
                        .setMachineName(enrolment.getHost().getName())
                        .setReadingInterval(
                                com.google.protobuf.Duration.newBuilder().setNanos(readingMillis * 1_000_000))
                        .setHeartbeatInterval(com.google.protobuf.Duration.newBuilder()
                                .setSeconds(silent ? 0 : 5)
                                .setNanos(20_000_000))));
    }

    synchronized void left(StreamObserver<ServerMessage> replies) {
        if (replies.equals(stream)) {
            stream = null;
        }
    }

    void receive(AgentMessage message) {
        if (message.hasHeartbeat() && !silent) {
            send(ServerMessage.newBuilder().setHeartbeat(Heartbeat.getDefaultInstance()));
        } else if (message.hasPrepared()) {
            prepared.add(message.getPrepared().getNodeId());
        } else if (message.hasReading()) {
            readings.add(message.getReading());
        } else if (message.hasHealth()) {
            health = message.getHealth();
        } else if (message.hasProvisioned()) {
            provisioned.add(message.getProvisioned());
        } else if (message.hasTunnelNews()) {
            tunnels.get(message.getTunnelNews().getTunnelId()).receive(message.getTunnelNews());
        } else if (message.hasFilePiece()) {
            pieces.add(message.getFilePiece());
        } else if (message.hasReport()) {
            if (storing) {
                store(message.getReport());
            }
            reports.add(message.getReport());
        }
    }

    private void store(Report report) {
        send(ServerMessage.newBuilder().setReportStored(ReportStored.getDefaultInstance()));
        report.getStartedList().forEach(start -> starts.putIfAbsent(start.getRunId(), start));
        for (LogChunk chunk : report.getLogsList()) {
            byte[] log = logs.getOrDefault(chunk.getRunId(), new byte[0]);
            if (chunk.getOffset() <= log.length) {
                log = Arrays.copyOf(
                        log,
                        Math.max(
                                log.length,
                                (int) chunk.getOffset() + chunk.getData().size()));
                chunk.getData().copyTo(log, (int) chunk.getOffset());
                logs.put(chunk.getRunId(), log);
            }
        }
        report.getEndedList().forEach(end -> ends.putIfAbsent(end.getRunId(), end));
    }

    private static <T> T eventually(Callable<T> value) {
        return soon().until(value, Objects::nonNull);
    }
}
