package io.tarn.agent;

import static io.tarn.agent.AgentFixture.isAlive;
import static io.tarn.agent.FakeNodeService.run;
import static io.tarn.agent.FakeNodeService.shell;
import static io.tarn.agent.FakeNodeService.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.v1.RunEnd;
import io.tarn.agent.v1.TunnelOrder;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.TunnelPiece;
import io.tarn.contracts.TunnelLimits;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TunnelsTest {
    private static final String WHERE = "echo $(id -u; pwd; echo $COLOUR; cksum < /proc/self/cgroup)";

    /** Listens at the address and port that it is given, prints the port, and answers all of the input in capitals. */
    private static final String SERVER = """
            use Socket;
            $| = 1;
            socket S, AF_INET, SOCK_STREAM, 0;
            bind S, pack_sockaddr_in($ARGV[1], inet_aton $ARGV[0]) and listen S, 5 or die $!;
            print +(unpack_sockaddr_in getsockname S)[0], "\\n";
            while (accept C, S) { local $/; syswrite C, uc <C>; close C }""";

    @RegisterExtension
    final AgentFixture fixture = new AgentFixture();

    @Test
    void aCommandRunsWhereTheJobDoesEvenUnderALaterAgent() {
        FakeMachine machine = fixture.connect();
        String job = machine.start(shell(WHERE + "; exec sleep 600").putSecrets("COLOUR", "aquamarine"));
        String where = machine.firstLine(job).replace("***", "aquamarine");
        fixture.stopAgents();
        fixture.connect().hello(2);

        assertThat(machine.exec(job, "sh", "-c", WHERE).wholeOutput()).isEqualTo(where + "\n");

        FakeTunnel command = machine.exec(job, "sh", "-c", "tr a-z A-Z; echo warned >&2; exit 7")
                .given("quiet");
        assertThat(command.end().getExitCode()).isEqualTo(7);
        assertThat(command.wholeOutput()).isEqualTo("QUIET");
        assertThat(command.text(TunnelPiece::getErrorOutput)).isEqualTo("warned\n");
        assertThat(machine.exec(job, "no-such-program").end().getExitCode()).isEqualTo(127);
        assertThat(machine.log(job)).doesNotContain("QUIET", "warned");
    }

    @Test
    void aKeeperServesTunnelsWithItsOwnScriptsWhenALaterAgentHasReplacedTheFiles() throws IOException {
        FakeMachine machine = fixture.connect();
        String job = machine.start(run("perl", "-e", SERVER, "127.0.0.1", "0"));
        int port = Integer.parseInt(machine.firstLine(job));
        for (String script : List.of("tunnels.pl", "ports.pl")) {
            Files.writeString(
                    fixture.state().resolve("scripts/" + script), "die", StandardOpenOption.TRUNCATE_EXISTING);
        }

        assertThat(machine.forward(job, port).given("hello").wholeOutput()).isEqualTo("HELLO");
    }

    @Test
    void aCommandEndsWithItsCallerItsSessionOrItsRun() {
        FakeMachine machine = fixture.connect();
        String job = machine.start(shell("echo up; exec sleep 600"));
        machine.firstLine(job);

        FakeTunnel left = machine.exec(job, "sh", "-c", "sleep 600 & echo $!; wait");
        String child = left.firstLine();
        left.order(TunnelOrder.newBuilder().setClose(true));
        soon().until(() -> !isAlive(child));

        String cutOff =
                machine.exec(job, "sh", "-c", "echo $$; cat; touch input-ended").firstLine();
        machine.disconnect();
        soon().until(() -> !isAlive(cutOff));
        machine.hello(2);
        assertThat(machine.exec(job, "ls").wholeOutput()).isEmpty();

        String daemon = machine.exec(job, "sh", "-c", "setsid sleep 600 & echo $!")
                .wholeOutput()
                .strip();
        FakeTunnel stubborn = machine.exec(job, "sh", "-c", "trap '' TERM; echo $$; exec sleep 600");
        String process = stubborn.firstLine();
        assertThat(isAlive(daemon)).isTrue();
        machine.stop(job);

        assertThat(machine.end(job).getCause()).isEqualTo(RunEnd.Cause.STOPPED);
        assertThat(isAlive(process) || isAlive(daemon)).isFalse();
        assertThat(stubborn.end()).matches(last -> last.getRunEnded() || last.getExitCode() == 137);
        assertThat(machine.exec(job, "true").refusal()).isEqualTo(Reason.JOB_NOT_RUNNING);
    }

    @Test
    void outputWaitsForRoomAndHoldsUpNothingElse() {
        FakeMachine machine = fixture.connect();
        String job = machine.start(shell("echo up; exec sleep 600"));
        machine.firstLine(job);

        FakeTunnel flood = machine.exec(job, "head", "-c", "4000000", "/dev/zero");
        soon().until(() -> flood.piecesOfOutput() >= TunnelLimits.PIECES_UNDER_WAY);

        assertThat(machine.exec(job, "echo", "meanwhile").wholeOutput()).isEqualTo("meanwhile\n");
        assertThat(flood.piecesOfOutput()).isEqualTo(TunnelLimits.PIECES_UNDER_WAY);
        flood.order(TunnelOrder.newBuilder().setRoom(100_000));
        assertThat(flood.wholeOutput().length()).isEqualTo(4_000_000);
    }

    @Test
    void aForwardReachesOnlyWhereTheJobsOwnProcessesListen() throws IOException {
        FakeMachine machine = fixture.connect();
        String job = machine.start(run("perl", "-e", SERVER, "127.0.0.1", "0"));
        String sibling = machine.start(run("perl", "-e", SERVER, "127.0.0.1", "0"));
        int port = Integer.parseInt(machine.firstLine(job));
        int siblings = Integer.parseInt(machine.firstLine(sibling));

        assertThat(machine.forward(job, port).given("hello").wholeOutput()).isEqualTo("HELLO");
        assertThat(machine.forward(job, siblings).refusal()).isEqualTo(Reason.PORT_NOT_OPEN);

        try (ServerSocket hosts = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            int shared = hosts.getLocalPort();
            assertThat(machine.forward(job, shared).refusal()).isEqualTo(Reason.PORT_NOT_OPEN);

            // The same number at another address gives the job its own socket, and not the host's.
            machine.exec(job, "perl", "-e", SERVER, "127.0.0.2", Integer.toString(shared))
                    .firstLine();
            assertThat(machine.forward(job, shared).given("mine").wholeOutput()).isEqualTo("MINE");
        }
    }
}
