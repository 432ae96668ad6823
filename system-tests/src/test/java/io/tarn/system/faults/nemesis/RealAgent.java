package io.tarn.system.faults.nemesis;

import io.tarn.local.processes.ProcessId;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;

/** An agent with two CPUs, which reaches the gateway through a {@link Link}. Its jobs outlive a kill. */
public final class RealAgent implements Victim, AutoCloseable {
    final Link link;

    private final Installation tarn;
    private final String flavor;
    private final String name;
    private volatile Command command;
    private volatile int connectionsBefore;

    public RealAgent(Installation tarn, String flavor, int number) throws IOException {
        this.tarn = tarn;
        this.flavor = flavor;
        this.name = flavor + "-" + number;
        Files.writeString(
                tarn.folder.resolve(name + ".token"),
                tarn.admin()
                        .post("/v1/joinTokens", Map.of("approve", true))
                        .ok()
                        .path("token")
                        .asText());
        this.link = new Link(tarn.port);
        restart();
    }

    @Override
    public ProcessId process() {
        return ProcessId.of(command.pid())
                .orElseThrow(() -> new AssertionError(name + " has ended by itself: " + command.err()));
    }

    @Override
    public void restart() {
        connectionsBefore = link.connections();
        command = tarn.agent(
                "--address=http://127.0.0.1:" + link.port(),
                "--join-token-file=" + name + ".token",
                "--state-dir=" + name,
                "--name=" + name,
                "--flavor=" + flavor,
                "--cpus=2",
                "--memory=4Gi");
    }

    @Override
    public boolean servesInPlaceOf(ProcessId killed) {
        return link.connections() > connectionsBefore;
    }

    @Override
    public void close() throws IOException {
        command.close();
        link.close();
    }
}
