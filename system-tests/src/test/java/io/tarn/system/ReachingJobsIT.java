package io.tarn.system;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.TunnelServiceGrpc;
import io.tarn.system.harness.Account;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.SharedInstallation;
import io.tarn.system.harness.Transport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedInstallation.class)
class ReachingJobsIT {
    /** Prints its port, and answers all of the input in capitals. */
    private static final String SERVER = """
            use Socket;
            $| = 1;
            $SIG{PIPE} = 'IGNORE';
            socket S, AF_INET, SOCK_STREAM, 0;
            bind S, pack_sockaddr_in(0, INADDR_LOOPBACK) and listen S, 5 or die $!;
            print +(unpack_sockaddr_in getsockname S)[0], "\\n";
            while (accept C, S) { local $/; print C uc <C>; close C }""";

    private static final Map<String, String> LITTLE = Map.of("cpu", "200m");

    private final Installation tarn;
    private final PoolClient local;

    ReachingJobsIT(Installation tarn) {
        this.tarn = tarn;
        this.local = tarn.local();
    }

    @Test
    void aCommandTakesInputAndGivesOutputAndItsCodeToTheSubmitterAlone() {
        String job = local.submit(Map.of("command", List.of("sleep", "600"), "resources", LITTLE));
        local.await(job, "RUNNING");

        // Far more than a tunnel has room for, both ways.
        String copied = tarn.shell(
                """
                head -c 5000000 /dev/urandom > sent
                TARN_NO_BUILD=1 TARN_HOME="$1" "$2" job exec $3 -- sh -c 'cat; echo $TARN_JOB_ID >&2; exit 7' \\
                    < sent > returned 2> said
                echo $? $(cat said); cmp sent returned""", tarn.home.toString(), Installation.BUILT.resolve("tarn").toString(), job);
        assertThat(copied).isEqualTo("7 " + job);

        PoolClient owners =
                local.as(Account.in(tarn.admin(), "default", "owner").token());
        assertThat(exec(owners, job).outcome()).isEqualTo("403 PERMISSION_DENIED");
        eventually(() -> assertThat(audited("ExecInJob", job)).containsExactlyInAnyOrder("DONE {}", "REFUSED {}"));

        local.cancel(job);
        local.await(job, "CANCELLED");
        assertThat(exec(local, job).outcome()).isEqualTo("409 JOB_NOT_RUNNING");
    }

    @Test
    void aForwardReachesTheJobsOwnPortAndNoOtherAndEndsWithTheJob() throws IOException {
        String job = local.submit(Map.of("command", List.of("perl", "-e", SERVER), "resources", LITTLE));
        String port = until(() -> local.log(job), log -> log.endsWith("\n")).strip();
        local.await(job, "RUNNING");

        try (Command forward = tarn.tarn("job", "port-forward", job, ":" + port);
                ServerSocket hosts = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            int here = localPort(forward);
            assertThat(ask(here, "hello")).isEqualTo("HELLO");
            assertThat(ask(here, "x".repeat(2_000_000)).equals("X".repeat(2_000_000)))
                    .isTrue();

            assertThat(local.grpc(
                                    TunnelServiceGrpc.getForwardJobPortMethod(),
                                    Map.of("job", job, "port", hosts.getLocalPort()))
                            .outcome())
                    .isEqualTo("409 PORT_NOT_OPEN");
            eventually(() -> assertThat(audited("ForwardJobPort", job))
                    .containsOnly(
                            "DONE {\"port\":\"" + port + "\"}", "REFUSED {\"port\":\"" + hosts.getLocalPort() + "\"}"));

            local.cancel(job);
            forward.succeeds();
            assertThat(forward.err()).contains("was cancelled");
        }
    }

    @Test
    void ofThreeNotebooksOnlyTheOneThatNeitherComputesNorIsReachedTimesOut() {
        String computing = notebook("perl", "-e", "1 while 1");
        String reached = notebook("sleep", "600");
        local.await(computing, "RUNNING");
        local.await(reached, "RUNNING");

        try (Command visit = tarn.tarn("job", "exec", reached, "--", "perl", "-e", "$| = 1; print '.' while sleep 1")) {
            until(visit::out, dots -> !dots.isEmpty());
            String idle = notebook("sleep", "600");

            assertThat(local.await(idle, "TIMED_OUT").path("message").asText()).contains("idle time-out");
            assertThat(List.of(computing, reached))
                    .map(job -> local.job(job).path("state").asText())
                    .containsOnly("RUNNING");
        } finally {
            local.cancel(computing);
            local.cancel(reached);
        }
    }

    @Test
    void aSimulatedMachineSaysWhatItCannotDo() {
        PoolClient pool = tarn.simulatedPool("default", 1, 1);
        String job = pool.submit("sleep", "600");
        String notebook =
                pool.submit(Map.of("command", List.of("sleep", "600"), "type", "NOTEBOOK", "idleTimeout", "60s"));
        pool.await(job, "RUNNING");

        assertThat(exec(pool, job).body().path("detail").asText()).contains("is simulated, so it cannot run a command");
        assertThat(pool.await(notebook, "FAILED").path("message").asText()).contains("cannot tell when a job is idle");
        pool.delete();
    }

    private String notebook(String... command) {
        return local.submit(Map.of(
                "command",
                List.of(command),
                "type",
                "NOTEBOOK",
                "idleTimeout",
                "10s",
                "resources",
                Map.of("cpu", "50m")));
    }

    private static Transport.Answer exec(PoolClient pool, String job) {
        return pool.grpc(TunnelServiceGrpc.getExecInJobMethod(), Map.of("job", job, "command", List.of("true")));
    }

    private List<String> audited(String method, String job) {
        return tarn.admin().all("/v1/projects/default/auditRecords?method=" + method + "&", "auditRecords").stream()
                .filter(record -> record.path("target").asText().equals(job))
                .map(record -> record.path("outcome").asText() + " " + record.path("details"))
                .toList();
    }

    private static int localPort(Command forward) {
        return Integer.parseInt(
                until(forward::out, said -> said.endsWith("\n")).replaceFirst("(?s).*127.0.0.1:(\\d+).*", "$1"));
    }

    private static String ask(int port, String question) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout(90_000);
            socket.getOutputStream().write(question.getBytes(UTF_8));
            socket.shutdownOutput();
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
