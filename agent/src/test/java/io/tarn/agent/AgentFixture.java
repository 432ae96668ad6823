package io.tarn.agent;

import static io.tarn.agent.FakeNodeService.JOIN_TOKEN;

import io.tarn.agent.accelerators.AcceleratorOptions;
import io.tarn.agent.host.Disk;
import io.tarn.agent.host.Programs;
import io.tarn.agent.runs.Timings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Real agents, a fake node-service, and a folder that jobs' users can reach. */
final class AgentFixture implements BeforeEachCallback, AfterEachCallback {
    static final boolean ROOT = Programs.isRoot();

    final List<String> notices = new CopyOnWriteArrayList<>();
    FakeNodeService service;
    Path folder;
    Duration grace = Duration.ofSeconds(1);
    Duration transferExpiry = Duration.ofMinutes(5);

    private final List<Running> agents = new ArrayList<>();

    record Running(Agent agent, Path state, CompletableFuture<Void> result) {
        void stop() {
            agent.close();
            result.handle((done, failure) -> "over")
                    .orTimeout(60, TimeUnit.SECONDS)
                    .join();
        }
    }

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        service = new FakeNodeService();
        folder = Files.createTempDirectory("tarn-agent-test").toRealPath();
        Disk.setMode(folder, Disk.READABLE);
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        agents.forEach(Running::stop);
        for (Running running : agents) {
            Agent.endRuns(running.state());
        }
        service.close();
        Disk.deleteTrees(List.of(folder));
    }

    static boolean isAlive(String pid) {
        return Programs.output("ps", "-o", "stat=", "-p", pid)
                .filter(state -> !state.startsWith("Z"))
                .isPresent();
    }

    static int freePort() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }

    /** With these programs, and no kernel log. */
    static AcceleratorOptions finding(String nvidiaSmi, String npuSmi) {
        return new AcceleratorOptions(nvidiaSmi, npuSmi, List.of(), AcceleratorOptions.NONE, Duration.ofHours(1));
    }

    Path state() {
        return folder.resolve("state");
    }

    AgentOptions.Builder options() {
        return options(state());
    }

    AgentOptions.Builder options(Path state) {
        return AgentOptions.builder(service.address(), state)
                .name("bench")
                .accelerators(finding(AcceleratorOptions.NONE, AcceleratorOptions.NONE))
                .joinTokens(() -> Optional.of(JOIN_TOKEN));
    }

    /** A folder in which any job can write. */
    Path openFolder(String name) throws IOException {
        Path open = Files.createDirectory(folder.resolve(name));
        Disk.setMode(open, 0777);
        return open;
    }

    /** A shell script of the operator's, put in place all at once. */
    String program(String name, String script) throws IOException {
        Path draft = Files.writeString(folder.resolve("draft"), "#!/bin/sh\n" + script + "\n");
        Disk.setMode(draft, Disk.READABLE);
        return Files.move(draft, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE)
                .toString();
    }

    FakeMachine connect() {
        return connect(options());
    }

    FakeMachine connect(AgentOptions.Builder options) {
        start(options);
        return service.machine(0);
    }

    Running start(AgentOptions.Builder builder) {
        AgentOptions options = builder.build();
        Timings timings = new Timings(grace, options.retention(), transferExpiry);
        Agent agent = new Agent(options, notices::add, folder.resolve("host"), timings, Duration.ofMillis(300));
        CompletableFuture<Void> result = new CompletableFuture<>();
        new Thread(() -> {
                    try {
                        agent.run();
                        result.complete(null);
                    } catch (InterruptedException | RuntimeException e) {
                        result.completeExceptionally(e);
                    }
                })
                .start();
        Running running = new Running(agent, options.stateFolder(), result);
        agents.add(running);
        return running;
    }

    void stopAgents() {
        agents.forEach(Running::stop);
        service.machines.forEach(FakeMachine::awaitDisconnected);
    }

    /** Why an agent with these options gives up. */
    Throwable failureOf(AgentOptions.Builder options) {
        return start(options)
                .result()
                .handle((done, failure) -> failure)
                .orTimeout(60, TimeUnit.SECONDS)
                .join();
    }
}
