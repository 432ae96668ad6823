package io.tarn.agent.session;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import io.tarn.agent.host.Disk;
import io.tarn.agent.v1.AgentMessage;
import io.tarn.agent.v1.AgentServiceGrpc;
import io.tarn.agent.v1.Health;
import io.tarn.agent.v1.Heartbeat;
import io.tarn.agent.v1.Hello;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.Prepare;
import io.tarn.agent.v1.Prepared;
import io.tarn.agent.v1.Provision;
import io.tarn.agent.v1.Provisioned;
import io.tarn.agent.v1.Report;
import io.tarn.agent.v1.ServerMessage;
import io.tarn.agent.v1.Welcome;
import io.tarn.api.v1.Reading;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.AgentCredentials;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One machine's conversation with node-service, over as many streams as it takes. Confined to its loop. */
public final class Session {
    /** How long a refusal of the machine's credential must last to be believed. */
    public static final Duration PATIENCE = Duration.ofMinutes(1);

    private static final Duration WELCOME_DEADLINE = Duration.ofSeconds(15);
    private static final Duration PREPARE_AGAIN = Duration.ofSeconds(10);
    private static final long SHORTEST_PAUSE_MILLIS = 50;
    private static final long LONGEST_PAUSE_MILLIS = 1000;
    private static final int MOST_UNANSWERED_HEARTBEATS = 3;

    private final Gateway gateway;
    private final Loop loop;
    private final Credentials credentials;
    private final Hello hello;
    private final Machine machine;
    private final Workload workload;
    private final Duration patience;
    private final Listener listener;
    private final Readings readings;

    private @Nullable Stream current;
    private Runnable cancelAttempt = () -> {};
    private volatile String machineName = "";
    /** The id of the step whose outcome node-service waits for. It is owed across streams. */
    private String awaitedStep = "";

    private long pauseMillis = SHORTEST_PAUSE_MILLIS;
    private Reason lastReason = Reason.REASON_UNSPECIFIED;
    private long lastReasonSince;
    private String lastNotice = "";

    /**
     * Called on the loop.
     *
     * @param notices takes sentences for the operator
     * @param rejection ends the session, with MACHINE_CLONED, MACHINE_IN_USE or UNAUTHENTICATED
     */
    public record Listener(Consumer<String> notices, Consumer<Refusal> rejection) {}

    public Session(
            Gateway gateway,
            Loop loop,
            String credential,
            Machine machine,
            Workload workload,
            Duration patience,
            Listener listener) {
        this(gateway, loop, new Credentials.Fixed(credential), machine, workload, patience, listener);
    }

    public Session(
            Gateway gateway,
            Loop loop,
            Credentials credentials,
            Machine machine,
            Workload workload,
            Duration patience,
            Listener listener) {
        this.gateway = gateway;
        this.loop = loop;
        this.credentials = credentials;
        this.hello =
                Hello.newBuilder().setInstance(UUID.randomUUID().toString()).build();
        this.machine = machine;
        this.workload = workload;
        this.patience = patience;
        this.listener = listener;
        this.readings = new Readings(loop, machine, workload, reading -> current != null && current.offer(reading));
    }

    /** From any thread. The session lasts until it is rejected, or its loop and gateway are closed. */
    public void start() {
        loop.execute(this::connect);
    }

    /** Ends the stream, and opens no other until {@link #connectAfter}. */
    public void disconnect() {
        cancelAttempt.run();
        if (current != null) {
            current.cancel("The machine has gone away.");
        }
    }

    /** In place of the stream that there is, if any. */
    public void connectAfter(Duration delay) {
        disconnect();
        cancelAttempt = loop.after(delay, this::connect);
    }

    /** Tells node-service whatever it has not heard of the machine. */
    public void machineChanged() {
        if (current != null) {
            current.tellOfMachine();
        }
    }

    /** From any thread. Empty before the first welcome. */
    public String machineName() {
        return machineName;
    }

    private void connect() throws IOException {
        Stream stream = new Stream();
        current = stream;
        stream.open();
    }

    private void closed(Throwable failure) {
        Optional<Refusal> refusal = Refusal.in(failure);
        Reason reason = refusal.map(Refusal::reason).orElse(Reason.REASON_UNSPECIFIED);
        if (reason != lastReason) {
            lastReason = reason;
            lastReasonSince = System.nanoTime();
        }
        boolean lasting = System.nanoTime() - lastReasonSince >= patience.toNanos();
        if (reason == Reason.MACHINE_CLONED
                || refusal.filter(AgentCredentials::isRevocation).isPresent()
                || (lasting && (reason == Reason.MACHINE_IN_USE || reason == Reason.UNAUTHENTICATED))) {
            listener.rejection().accept(refusal.orElseThrow());
        } else {
            connectAgain(Gateway.describe(failure));
        }
    }

    private void rotateCredential() {
        try {
            credentials.rotate();
            notice("The machine has a new credential.");
            connectAfter(Duration.ZERO);
        } catch (IOException e) {
            notice("The credential cannot be rotated, so the present one stays: " + Disk.describe(e) + ".");
        }
    }

    private void connectAgain(String why) {
        notice("Trying to reach Tarn at " + gateway.address() + ": " + why);
        long pause = ThreadLocalRandom.current().nextLong(pauseMillis / 2, pauseMillis + 1);
        pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
        connectAfter(Duration.ofMillis(pause));
    }

    private void notice(String sentence) {
        if (!sentence.equals(lastNotice)) {
            lastNotice = sentence;
            listener.notices().accept(sentence);
        }
    }

    private static Duration duration(com.google.protobuf.Duration given) {
        return Duration.ofSeconds(given.getSeconds(), given.getNanos());
    }

    /** One call of Connect. Whatever happens to it after it has been replaced is ignored. */
    private final class Stream extends ClientCall.Listener<ServerMessage> {
        private final ClientCall<AgentMessage, ServerMessage> call =
                gateway.channel().newCall(AgentServiceGrpc.getConnectMethod(), CallOptions.DEFAULT);
        private Runnable cancelTimer = () -> {};
        private Host toldHost = machine.host();
        private Health toldHealth = machine.health();
        private int unansweredHeartbeats;
        private boolean welcomed;
        private boolean reportDue;
        private @Nullable Report inFlight;

        void open() throws IOException {
            call.start(this, new Metadata());
            call.request(1);
            send(AgentMessage.newBuilder()
                    .setHello(credentials
                            .present(hello.toBuilder())
                            .setHost(toldHost)
                            .setHealth(toldHealth)
                            .addAllRunIds(workload.runIds())
                            .addAllAbilities(workload.abilities())));
            cancelTimer = loop.after(WELCOME_DEADLINE, whileCurrent(this::giveUpOnSilence));
        }

        @Override
        public void onMessage(ServerMessage message) {
            loop.execute(whileCurrent(() -> {
                call.request(1);
                receive(message);
            }));
        }

        @Override
        public void onClose(Status status, Metadata trailers) {
            loop.execute(whileCurrent(() -> {
                retire();
                closed(
                        status.isOk()
                                ? Status.UNAVAILABLE
                                        .withDescription("It ended the session.")
                                        .asRuntimeException()
                                : status.asRuntimeException(trailers));
            }));
        }

        private void receive(ServerMessage message) throws IOException {
            unansweredHeartbeats = 0;
            welcomed |= message.hasWelcome();
            if (!welcomed) {
                giveUp("It spoke before its welcome.");
                return;
            }
            switch (message.getMessageCase()) {
                case WELCOME -> welcomed(message.getWelcome());
                case WORK -> workload.accept(message.getWork());
                case PREPARE -> prepare(message.getPrepare());
                case PROVISION -> provision(message.getProvision());
                case REPORT_STORED -> reportStored();
                case ROTATE_CREDENTIAL -> rotateCredential();
                case READ_FILES ->
                    workload.read(
                            message.getReadFiles(),
                            piece -> loop.execute(whileCurrent(
                                    () -> send(AgentMessage.newBuilder().setFilePiece(piece)))));
                case TUNNEL_ORDER ->
                    workload.tunnel(
                            message.getTunnelOrder(),
                            news -> loop.execute(whileCurrent(
                                    () -> send(AgentMessage.newBuilder().setTunnelNews(news)))));
                case HEARTBEAT, MESSAGE_NOT_SET -> {}
            }
        }

        private void welcomed(Welcome welcome) throws IOException {
            cancelTimer.run();
            lastReason = Reason.REASON_UNSPECIFIED;
            notice("Connected to Tarn at " + gateway.address() + " as the machine " + welcome.getMachineName() + ".");
            Duration interval = duration(welcome.getHeartbeatInterval());
            scheduleHeartbeat(interval.isZero() ? Duration.ofSeconds(5) : interval);
            machineName = welcome.getMachineName();
            workload.welcomed(machineName, this::reportSoon);
            reportSoon();
            tellOfMachine();
            readings.every(duration(welcome.getReadingInterval()));
        }

        /** Only where it would wait behind nothing, so that nothing waits long behind it. */
        boolean offer(Reading reading) {
            boolean ready = welcomed && call.isReady();
            if (ready) {
                send(AgentMessage.newBuilder().setReading(reading));
            }
            return ready;
        }

        private void provision(Provision step) throws IOException {
            awaitedStep = step.getId();
            if (!machine.lastProvisioned().getId().equals(step.getId())) {
                machine.provision(step);
            }
            machineChanged();
        }

        private void tellOfMachine() {
            if (!welcomed) {
                return;
            }
            Provisioned outcome = machine.lastProvisioned();
            if (!awaitedStep.isEmpty() && outcome.getId().equals(awaitedStep)) {
                awaitedStep = "";
                if (outcome.hasHost()) {
                    // A repeat's answer tells of the machine as it is now, lest it undo later news.
                    toldHost = machine.host();
                    toldHealth = machine.health();
                    outcome = outcome.toBuilder()
                            .setHost(toldHost)
                            .setHealth(toldHealth)
                            .build();
                }
                send(AgentMessage.newBuilder().setProvisioned(outcome));
            }
            if (!machine.host().equals(toldHost)) {
                connectAfter(Duration.ZERO);
            } else if (!machine.health().equals(toldHealth)) {
                toldHealth = machine.health();
                send(AgentMessage.newBuilder().setHealth(toldHealth));
            }
        }

        private void scheduleHeartbeat(Duration interval) {
            cancelTimer = loop.after(interval, whileCurrent(() -> {
                // Only a session that has lasted earns a quick return.
                pauseMillis = SHORTEST_PAUSE_MILLIS;
                if (unansweredHeartbeats++ == MOST_UNANSWERED_HEARTBEATS) {
                    giveUpOnSilence();
                } else {
                    send(AgentMessage.newBuilder().setHeartbeat(Heartbeat.getDefaultInstance()));
                    scheduleHeartbeat(interval);
                }
            }));
        }

        private void prepare(Prepare prepare) throws IOException {
            var unused = workload.prepare(prepare.getProject())
                    .whenComplete((done, failure) -> loop.execute(whileCurrent(() -> {
                        if (failure == null) {
                            send(AgentMessage.newBuilder()
                                    .setPrepared(Prepared.newBuilder().setNodeId(prepare.getNodeId())));
                        } else {
                            // The next stream brings the request again, if it still stands.
                            notice("The machine cannot be wiped for its next project: " + failure.getMessage());
                            loop.after(PREPARE_AGAIN, whileCurrent(() -> giveUp("The wipe is to be tried again.")));
                        }
                    })));
        }

        /** Behind whatever is already queued on the loop, so that one report carries it all. */
        private void reportSoon() {
            if (!reportDue && inFlight == null) {
                reportDue = true;
                loop.execute(whileCurrent(this::report));
            }
        }

        private void report() throws IOException {
            reportDue = false;
            Report report = workload.nextReport();
            if (!report.equals(Report.getDefaultInstance())) {
                inFlight = report;
                send(AgentMessage.newBuilder().setReport(report));
            }
        }

        private void reportStored() throws IOException {
            if (inFlight != null) {
                workload.stored(inFlight);
                reportDue = true;
                loop.after(gatheringAfter(inFlight), whileCurrent(this::report));
                inFlight = null;
            }
        }

        /** Each report costs a commit, so the more runs the last one told of, the longer the next one gathers. */
        private static Duration gatheringAfter(Report last) {
            int others = Math.max(last.getStartedCount(), last.getEndedCount()) - 1;
            return Duration.ofMillis(Math.min(Math.max(others, 0) * 20L, 100));
        }

        private void send(AgentMessage.Builder message) {
            call.sendMessage(message.build());
        }

        private void giveUpOnSilence() {
            gateway.replaceConnection();
            giveUp("It has stopped answering.");
        }

        private void giveUp(String why) {
            cancel(why);
            connectAgain(why);
        }

        private void cancel(String why) {
            retire();
            call.cancel(why, null);
        }

        private void retire() {
            current = null;
            cancelTimer.run();
            workload.disconnected();
        }

        private Loop.Task whileCurrent(Loop.Task task) {
            return () -> {
                if (equals(current)) {
                    task.run();
                }
            };
        }
    }
}
