package io.tarn.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.Server;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.TlsServerCredentials;
import io.grpc.okhttp.OkHttpServerBuilder;
import io.tarn.agent.session.Gateway;
import io.tarn.agent.session.Trust;
import io.tarn.agent.v1.AgentServiceGrpc;
import io.tarn.agent.v1.EnrolRequest;
import io.tarn.local.home.Layout;
import io.tarn.local.listening.Listening;
import io.tarn.local.listening.ServerCertificate;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code up} installs, served over real TLS to the agent's own client. */
class CertificatesTest {
    private static final String TRUSTED = "trusted";
    private static final String PASSWORD = "for-this-test";

    @TempDir
    static Path operator;

    private static Trust authority;

    @TempDir
    Path folder;

    @BeforeAll
    static void makeAnAuthorityAndItsServersCertificate() throws Exception {
        keytool("-alias ca -dname CN=ca -keyalg EC -ext bc:c");
        keytool(
                "-alias server -dname CN=server -keyalg RSA -keysize 2048 -signer ca -ext san=dns:localhost,dns:*.example.com");
        keytool("-alias impostor -dname CN=ca -keyalg EC -ext bc:c");
        keytool("-alias forged -dname CN=server -keyalg EC -signer impostor -ext san=dns:localhost");
        KeyStore store = KeyStore.getInstance(operator.resolve("store").toFile(), PASSWORD.toCharArray());
        for (String alias : List.of("ca", "server", "forged")) {
            write(alias + ".pem", "CERTIFICATE", store.getCertificate(alias).getEncoded());
            write(
                    alias + ".key",
                    "PRIVATE KEY",
                    store.getKey(alias, PASSWORD.toCharArray()).getEncoded());
        }
        Files.writeString(operator.resolve("chain.pem"), read("server.pem") + read("ca.pem"));
        Files.writeString(operator.resolve("forged-chain.pem"), read("forged.pem") + read("ca.pem"));
        Files.writeString(operator.resolve("backwards.pem"), read("ca.pem") + read("server.pem"));
        Files.writeString(operator.resolve("old.key"), read("server.key").replace("PRIVATE", "RSA PRIVATE"));
        authority = Trust.pinning((X509Certificate) store.getCertificate("ca"));
    }

    @Test
    void aGeneratedCertificateKeepsItsPinThroughANewAddressAndARenewal() throws Exception {
        generate("127.0.0.1", Instant.now());
        Trust pin = ListenOptions.pin(home());
        assertThat(verdict("127.0.0.1", pin)).isEqualTo(TRUSTED);
        assertThat(verdict("localhost", pin)).contains("not for this name");
        assertThat(verdict("127.0.0.1", Trust.SYSTEM)).contains("not trusted here", "--pin");
        assertThat(verdict("127.0.0.1", authority)).contains("does not match the pin");
        assertThat(verdict("127.0.0.1", Trust.parse(authority + ", " + pin))).isEqualTo(TRUSTED);
        assertThat(Files.getPosixFilePermissions(ServerCertificate.keyFile(home())))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));

        X509Certificate moved = generate("localhost", Instant.now());
        assertThat(generate("localhost", Instant.now())).isEqualTo(moved);
        assertThat(generate("localhost", Instant.now().plus(Duration.ofDays(500))))
                .isNotEqualTo(moved);
        assertThat(verdict("localhost", pin)).isEqualTo(TRUSTED);
    }

    @Test
    void theOperatorsChainIsPinnedAtItsAuthority() throws Exception {
        install("localhost", "chain.pem", "server.key", Instant.now());

        assertThat(ListenOptions.pin(home())).isEqualTo(authority);
        assertThat(verdict("localhost", authority)).isEqualTo(TRUSTED);
        assertThat(verdict("127.0.0.1", authority)).contains("not for this name");
    }

    @Test
    void aCertificateThatThePinnedAuthorityDidNotSignIsRefusedThoughTheAuthoritysComesWithIt() throws Exception {
        install("localhost", "forged-chain.pem", "forged.key", Instant.now());

        assertThat(verdict("localhost", authority)).contains("not valid under the pinned key");
    }

    @Test
    void anOperatorsMistakesAreNamed() throws Exception {
        Instant now = Instant.now();
        install("tarn.example.com", "chain.pem", "server.key", now);

        assertThatThrownBy(() -> install("a.b.example.com", "chain.pem", "server.key", now))
                .hasMessageContainingAll("is not for a.b.example.com", "*.example.com");
        assertThatThrownBy(() -> install("localhost", "chain.pem", "ca.key", now))
                .hasMessageContaining("is not that of the first certificate");
        assertThatThrownBy(() -> install("localhost", "backwards.pem", "ca.key", now))
                .hasMessageContaining("must be the issuer");
        assertThatThrownBy(() -> install("localhost", "chain.pem", "old.key", now))
                .hasMessageContaining("openssl pkey");
        assertThatThrownBy(() -> install("localhost", "server.key", "server.key", now))
                .hasMessageContaining("has no certificate");
        assertThatThrownBy(() -> install("localhost", "absent.pem", "server.key", now))
                .hasMessageEndingWith("cannot be read: there is no such file or folder.");
        assertThatThrownBy(() -> install("localhost", "chain.pem", "server.key", now.plus(Duration.ofDays(999))))
                .hasMessageContaining("not now");
        assertThatThrownBy(() -> Trust.parse("sha256:abc")).hasMessageContaining("64 hexadecimal digits");
    }

    private Layout home() {
        return new Layout(folder);
    }

    private X509Certificate generate(String host, Instant now) throws InterruptedException {
        ServerCertificate.install(home(), Listening.of(host, null, null, null, null), now);
        return ServerCertificate.anchor(home());
    }

    private void install(String host, String chain, String key, Instant now) throws InterruptedException {
        ServerCertificate.install(
                home(),
                Listening.of(
                        host,
                        null,
                        null,
                        operator.resolve(chain).toString(),
                        operator.resolve(key).toString()),
                now);
    }

    /** The server has no methods, so a call that reaches it is UNIMPLEMENTED. */
    private String verdict(String host, Trust trust) throws IOException {
        Server server = OkHttpServerBuilder.forPort(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                        TlsServerCredentials.create(
                                ServerCertificate.chainFile(home()).toFile(),
                                ServerCertificate.keyFile(home()).toFile()))
                .build()
                .start();
        try (Gateway gateway = new Gateway(URI.create("https://" + host + ":" + server.getPort()), trust)) {
            return AgentServiceGrpc.newBlockingStub(gateway.channel())
                    .enrol(EnrolRequest.getDefaultInstance())
                    .toString();
        } catch (StatusRuntimeException e) {
            return e.getStatus().getCode() == Status.Code.UNIMPLEMENTED ? TRUSTED : Gateway.describe(e);
        } finally {
            server.shutdownNow();
        }
    }

    private static void keytool(String options) throws Exception {
        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/keytool"));
        command.addAll(
                List.of(("-J-XX:TieredStopAtLevel=1 -genkeypair -keystore store -storepass " + PASSWORD + " " + options)
                        .split(" ")));
        assertThat(new ProcessBuilder(command)
                        .directory(operator.toFile())
                        .start()
                        .waitFor())
                .isZero();
    }

    /** With Windows' line ends, and words before it. */
    private static void write(String name, String label, byte[] bytes) throws IOException {
        Files.writeString(
                operator.resolve(name),
                "Bag Attributes\r\n-----BEGIN " + label + "-----\r\n"
                        + Base64.getMimeEncoder().encodeToString(bytes) + "\r\n-----END " + label + "-----\r\n");
    }

    private static String read(String name) throws IOException {
        return Files.readString(operator.resolve(name));
    }
}
