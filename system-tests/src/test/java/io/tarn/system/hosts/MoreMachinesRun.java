package io.tarn.system.hosts;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.Rest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One home's life with other hosts, each a network namespace. It needs root, and docs/reference/more-machines.md has its command. */
class MoreMachinesRun {
    private static final String URL = "https://10.77.0.1:8443";

    /** Rank 1 calls rank 0, and each prints the address that it found at the other end. */
    private static final String MEETING = """
            use IO::Socket::INET;
            my $peer;
            if ($ENV{TARN_RANK} == 0) {
                $peer = IO::Socket::INET->new(LocalPort => $ENV{MASTER_PORT}, Listen => 1)->accept;
            } else {
                select undef, undef, undef, 0.1 until $peer = IO::Socket::INET->new("$ENV{MASTER_ADDR}:$ENV{MASTER_PORT}");
            }
            print $peer "rank $ENV{TARN_RANK}\\n";
            chomp(my $name = <$peer>);
            print "met $name at ", $peer->peerhost, "\\n";
            """;

    private final List<Command> agents = new ArrayList<>();
    private Path folder;
    private Host head;
    private Host first;
    private Host second;
    private Host laptop;
    private String token;

    @BeforeEach
    void wireHosts() throws IOException {
        folder = Files.createTempDirectory("tarn hosts ");
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        head = Host.head("10.77.0.1", folder);
        first = head.plugIn("first", "10.77.0.11");
        second = head.plugIn("second", "10.77.0.12");
        laptop = head.plugIn("laptop", "10.77.0.99");
    }

    @AfterEach
    void stopEverything() {
        agents.forEach(Command::close);
        head.tarn("down", "--force").succeeds();
        Path logs = Installation.CHECKOUT.resolve("system-tests/target/logs-hosts");
        head.shell("rm -rf \"$1\"; cp -r home/logs \"$1\"", logs.toString()).exitCode();
        List.of(head, first, second, laptop).forEach(Host::close);
        new Command(List.of("rm", "-rf", folder.toString()), Map.of(), logs.getParent()).succeeds();
    }

    @Test
    void aHomeOpensToOtherHostsAndClosesAgain() throws IOException {
        head.tarn("up").succeeds();
        assertThat(head.outwardPorts()).isEmpty();
        assertThat(head.tarn("up", "--listen", head.address).fails()).contains("tarn down");
        head.tarn("down").succeeds();
        assertThat(head.tarn("up", "--listen", first.address).fails()).contains("not an address of this machine");

        String pin = pinIn(head.tarn("up", "--listen", head.address, "--kafka-port", "9093")
                .succeeds());
        onlyTlsLeavesLoopback();
        aPersonSignsInFromALaptop(pin);
        hostsJoinAndTheirRanksMeet(pin);
        aBillingSystemReadsKafka();
        aPartitionedNodeLosesItsRunAndKillsItOnItsReturn();
        aCredentialRotatesIsRevokedAndComesBack();

        theOperatorsCertificateTakesOver();

        head.tarn("down", "--force").succeeds();
        head.tarn("up", "--no-listen").succeeds();
        assertThat(head.outwardPorts()).isEmpty();
        assertThat(head.tarn("pool", "list").succeeds()).contains("pair");
        Curl local = new Curl(head, certificate()).open("http://127.0.0.1:8080/session/signIn");
        assertThat(local.submit(administrator()).url).isEqualTo("http://127.0.0.1:8080/");
    }

    private void onlyTlsLeavesLoopback() {
        assertThat(head.outwardPorts()).containsExactlyInAnyOrder("10.77.0.1:8443", "10.77.0.1:9093");
        laptop.shell("curl -sS --max-time 10 http://10.77.0.1:8443/openapi.json")
                .fails();
        Curl browser = new Curl(laptop, certificate());
        assertThat(browser.open(URL + "/realms/master").status).isEqualTo(404);
        assertThat(browser.open(URL + "/admin/master/console/").status).isEqualTo(404);
        assertThat(browser.open(URL + "/admin/tarn/console/").status).isEqualTo(200);
        assertThat(browser.open(URL + "/v1/projects").status).isEqualTo(401);
        assertThat(head.shell("TARN_TOKEN=$(tarn token --role viewer) tarn pool list --project default")
                        .succeeds())
                .contains("local");
    }

    private void aPersonSignsInFromALaptop(String pin) throws IOException {
        assertThat(laptop.tarn("login", "--address", URL).fails()).contains("not trusted here", "--pin");
        assertThat(laptop.tarn("login", "--address", URL, "--pin", "sha256:" + "0".repeat(64))
                        .fails())
                .contains("does not match the pin");
        signInLaptop(pin, certificate());
        token = laptop.tarn("token").succeeds();
        assertThat(get("/v1/signIn").path("certificatePin").asText()).isEqualTo(pin);
        assertThat(laptop.tarn("job", "run", "--pool", "local", "--", "echo", "hi")
                        .succeeds())
                .isEqualTo("hi");

        Curl console =
                new Curl(laptop, certificate()).open(URL + "/session/signIn").submit(administrator());
        assertThat(console.url).isEqualTo(URL + "/");
        assertThat(console.open(URL + "/v1/identity", "-H", "Tarn-Session: 1").page)
                .contains("\"admin\"");
    }

    private void signInLaptop(String pin, Path trusted) throws IOException {
        try (Command login = laptop.tarn("login", "--address", URL, "--pin", pin)) {
            String page = until(login::err, said -> said.contains("Waiting")).replaceAll("(?s).*open (\\S+).*", "$1");
            assertThat(page).startsWith(URL);
            Curl browser =
                    new Curl(laptop, trusted).open(page).submit(administrator()).submit(Map.of("accept", "Yes"));
            assertThat(browser.page).contains("Device Login Successful");
            login.succeeds();
        }
    }

    private void hostsJoinAndTheirRanksMeet(String pin) {
        String line = head.tarn("machine", "join-command", "--approve", "--flavor", "pair")
                .succeeds();
        assertThat(line).hasLineCount(1).contains(URL, pin);
        assertThat(first.shell(line.replace(pin, "sha256:" + "0".repeat(64))).fails())
                .contains("does not match the pin");
        join(first, line);
        join(
                second,
                laptop.tarn("machine", "join-command", "--approve", "--flavor", "pair")
                        .succeeds());
        laptop.tarn("flavor", "update", "pair", "--hourly-price", "1", "--monthly-price", "100")
                .succeeds();
        laptop.tarn("pool", "create", "pair", "--flavor", "pair", "--count", "2", "--yes")
                .succeeds();
        awaitNode(first, "AVAILABLE");
        awaitNode(second, "AVAILABLE");

        assertThat(laptop.tarn(
                                "job",
                                "run",
                                "--pool",
                                "pair",
                                "--node-count",
                                "2",
                                "--time-limit",
                                "1m",
                                "--",
                                "perl",
                                "-e",
                                MEETING)
                        .succeeds())
                .containsPattern("met rank 1 at 10\\.77\\.0\\.1[12]");
    }

    private void aBillingSystemReadsKafka() throws IOException {
        Files.writeString(
                laptop.folder.resolve("client.properties"),
                laptop.tarn("billing", "credentials").succeeds());
        assertThat(Files.readString(laptop.folder.resolve("client.properties")))
                .contains("bootstrap.servers=10.77.0.1:9093", "security.protocol=SASL_SSL");
        JsonNode reader = Rest.parse(
                laptop.tarn("billing", "readers", "create", "erp", "-o", "json").succeeds());
        assertThat(reader.path("tokenEndpoint").asText()).startsWith(URL);
        laptop.tarn("pool", "convert", "pair", "--months", "1", "--yes").succeeds();
        laptop.shell(
                        "keytool -importcert -noprompt -file \"$1\" -keystore trust.p12 -storepass changeit",
                        certificate().toString())
                .succeeds();

        eventually(() -> {
            JsonNode invoice = Rest.parse(laptop.shell(
                            """
                            TARN_ADDRESS=$1 TARN_TOKEN_ENDPOINT=$2 TARN_CLIENT_ID=$3 TARN_CLIENT_SECRET=$4 java \\
                              -Djavax.net.ssl.trustStore=trust.p12 -Djavax.net.ssl.trustStorePassword=changeit \\
                              -cp "$5" io.tarn.examples.billing.InvoiceConsumer client.properties default "$6"
                            """,
                            URL,
                            reader.path("tokenEndpoint").asText(),
                            reader.path("clientId").asText(),
                            reader.path("clientSecret").asText(),
                            Installation.BUILT
                                    .resolve("examples/target/tarn-examples.jar")
                                    .toString(),
                            YearMonth.now(ZoneOffset.UTC).toString())
                    .succeeds());
            assertThat(invoice.toString()).contains("PURCHASE");
            assertThat(invoice.at("/events/fetchedFromApi").asInt(-1)).isZero();
        });
    }

    private void aPartitionedNodeLosesItsRunAndKillsItOnItsReturn() {
        String job = laptop.tarn(
                        "job", "submit", "--pool", "pair", "--", "sh", "-c", "echo $TARN_NODE $$; exec sleep 200")
                .succeeds();
        String[] said = until(() -> laptop.tarn("job", "logs", job).succeeds(), log -> !log.isEmpty())
                .split(" ", -1);
        Host cut = said[0].equals(first.name) ? first : second;
        Host other = cut.equals(first) ? second : first;
        long pid = Long.parseLong(said[1]);

        head.cutOff(cut);
        awaitNode(cut, "ABNORMAL");
        eventually(() -> {
            JsonNode now = get("/v1/projects/default/pools/pair/jobs/" + job);
            assertThat(now.path("state").asText() + " on " + now.at("/nodes/0").asText())
                    .isEqualTo("RUNNING on " + other.name);
        });
        assertThat(Installation.isRunning(pid)).isTrue();

        head.reconnect(cut);
        awaitNode(cut, "AVAILABLE");
        assertThat(Installation.isRunning(pid)).isFalse();
        laptop.tarn("job", "cancel", job).succeeds();
    }

    private void aCredentialRotatesIsRevokedAndComesBack() {
        JsonNode before = get("/v1/machines/first");
        laptop.tarn("machine", "rotate-credential", "first").succeeds();
        eventually(() -> assertThat(get("/v1/machines/first").at("/credential/createTime"))
                .isNotEqualTo(before.at("/credential/createTime")));

        laptop.tarn("machine", "revoke-credential", "first", "--yes").succeeds();
        assertThat(agents.get(0).fails()).contains("has been revoked");

        join(first, laptop.tarn("machine", "join-command", "--machine", "first").succeeds());
        awaitNode(first, "AVAILABLE");
        assertThat(get("/v1/machines/first").path("id")).isEqualTo(before.path("id"));
    }

    /** On every interface this time, and with the agent restarted on the new pin. */
    private void theOperatorsCertificateTakesOver() throws IOException {
        head.tarn("down", "--force").succeeds();
        head.shell("""
                set -e
                openssl req -x509 -newkey rsa:2048 -nodes -keyout ca.key -out ca.pem -subj /CN=ca
                openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out chain.pem -subj /CN=head -CA ca.pem -CAkey ca.key \\
                  -addext subjectAltName=IP:10.77.0.1 -addext basicConstraints=CA:false
                cat ca.pem >> chain.pem
                """).succeeds();
        Command up = head.tarn(
                "up",
                "--listen",
                head.address,
                "--bind",
                "0.0.0.0",
                "--certificate",
                "chain.pem",
                "--key",
                "key.pem",
                "--kafka-port",
                "9093");
        String pin = pinIn(up.succeeds());
        assertThat(up.err()).contains("The pin has changed");
        assertThat(head.outwardPorts())
                .map(socket -> socket.replaceFirst(".*:", ""))
                .containsExactlyInAnyOrder("8443", "9093");
        assertThat(laptop.tarn("pool", "list").fails()).contains("does not match the pin");
        until(agents.get(1)::err, said -> said.contains("does not match the pin"));

        signInLaptop(pin, head.folder.resolve("ca.pem"));
        assertThat(laptop.tarn("billing", "credentials").succeeds()).contains("SASL_SSL");
        agents.get(1).close();
        assertThat(join(second, "tarn agent --address " + URL + " --pin " + pin).err())
                .doesNotContain("Enrolled");
    }

    private Command join(Host host, String line) {
        Command agent = host.shell("exec env " + line + " --name $1 --jobs-dir \"$PWD\"", host.name);
        agents.add(agent);
        eventually(() -> assertThat(agent.err()).contains("as the machine " + host.name + ".", "Connected"));
        return agent;
    }

    private void awaitNode(Host host, String state) {
        eventually(() -> assertThat(get("/v1/projects/default/pools/pair/nodes/" + host.name)
                        .path("state")
                        .asText())
                .isEqualTo(state));
    }

    private JsonNode get(String path) {
        return Rest.parse(
                new Curl(laptop, certificate()).open(URL + path, "-H", "Authorization: Bearer " + token).page);
    }

    private static String pinIn(String welcome) {
        return welcome.replaceAll("(?s).*--pin (\\S+).*", "$1");
    }

    private Path certificate() {
        return head.folder.resolve("home/certificate.pem");
    }

    private Map<String, String> administrator() throws IOException {
        return Map.of(
                "username",
                "admin",
                "password",
                Files.readString(head.folder.resolve("home/secrets/admin-password"))
                        .strip());
    }
}
