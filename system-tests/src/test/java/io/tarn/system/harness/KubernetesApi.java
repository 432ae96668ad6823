package io.tarn.system.harness;

import static io.tarn.kit.testing.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * A real kube-apiserver and its etcd on loopback, with RBAC and the usual admission plugins. No controller, scheduler or
 * kubelet runs, so a namespace has no "default" service account until a test makes one.
 */
public final class KubernetesApi implements AutoCloseable {
    public final int port;

    private final Path folder;
    private final String adminToken = UUID.randomUUID().toString();
    private final String etcdAddress;
    private final Command etcd;
    private final Command server;
    private HttpClient http;

    /** Skips the test where kube-apiserver, etcd or one of these programs is missing, except in CI. */
    public static void require(String... morePrograms) {
        List<String> missing = Stream.concat(Stream.of("kube-apiserver", "etcd"), Stream.of(morePrograms))
                .filter(program -> Stream.of(System.getenv("PATH").split(":", -1))
                        .noneMatch(folder -> Files.isExecutable(Path.of(folder, program))))
                .toList();
        String problem = missing + " not on the PATH: .ci/run fetches them";
        if (System.getProperty("kubernetes.required") != null) {
            assertThat(missing).as(problem).isEmpty();
        }
        assumeTrue(missing.isEmpty(), problem);
    }

    /** Returns once it is ready. Its files go in a new folder under this one. */
    public KubernetesApi(Path parent) throws IOException, GeneralSecurityException {
        folder = Files.createTempDirectory(parent, "kubernetes");
        int[] ports = freePorts();
        port = ports[0];
        etcdAddress = "http://127.0.0.1:" + ports[1];
        String peer = "http://127.0.0.1:" + ports[2];
        Files.writeString(folder.resolve("tokens.csv"), adminToken + ",admin,admin,system:masters\n");
        KeyPair keys = KeyPairGenerator.getInstance("RSA").generateKeyPair();
        writeKey("accounts.key", "PRIVATE KEY", keys.getPrivate().getEncoded());
        writeKey("accounts.pub", "PUBLIC KEY", keys.getPublic().getEncoded());
        etcd = start(
                "etcd",
                "--data-dir=etcd",
                "--unsafe-no-fsync",
                "--listen-client-urls=" + etcdAddress,
                "--advertise-client-urls=" + etcdAddress,
                "--listen-peer-urls=" + peer,
                "--initial-advertise-peer-urls=" + peer,
                "--initial-cluster=default=" + peer);
        server = start(
                "kube-apiserver",
                "--etcd-servers=" + etcdAddress,
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--secure-port=" + port,
                "--cert-dir=certificates",
                "--endpoint-reconciler-type=none",
                "--service-cluster-ip-range=198.19.0.0/24",
                "--authorization-mode=RBAC",
                "--token-auth-file=tokens.csv",
                "--service-account-issuer=https://127.0.0.1:" + port,
                "--service-account-key-file=accounts.pub",
                "--service-account-signing-key-file=accounts.key",
                "--kubelet-preferred-address-types=Hostname",
                // Watches then come straight from etcd, whose compaction expires them.
                "--watch-cache=false");
        try {
            awaitReadiness();
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            close();
            throw new AssertionError("kube-apiserver has not started: " + server.err() + etcd.err(), e);
        }
    }

    private static int[] freePorts() throws IOException {
        try (ServerSocket first = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                ServerSocket second = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                ServerSocket third = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return new int[] {first.getLocalPort(), second.getLocalPort(), third.getLocalPort()};
        }
    }

    private void writeKey(String file, String kind, byte[] key) throws IOException {
        Files.writeString(
                folder.resolve(file),
                "-----BEGIN %s-----\n%s\n-----END %s-----\n"
                        .formatted(kind, Base64.getMimeEncoder().encodeToString(key), kind));
    }

    private Command start(String... words) {
        return new Command(List.of(words), Map.of(), folder);
    }

    private void awaitReadiness() throws IOException, GeneralSecurityException {
        // The key is written after the certificate.
        until(() -> Files.exists(folder.resolve("certificates/apiserver.key")), written -> written);
        KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
        trusted.load(null, null);
        try (InputStream chain = Files.newInputStream(certificate())) {
            for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(chain)) {
                trusted.setCertificateEntry("certificate-" + trusted.size(), each);
            }
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(tls)
                .build();
        until(() -> get("/readyz"), reply -> reply.status() == 200);
    }

    public Path certificate() {
        return folder.resolve("certificates/apiserver.crt");
    }

    /** For a program such as helm, which must always be given it. */
    public Path adminKubeconfig() throws IOException {
        return kubeconfig(port, adminToken);
    }

    /** With the server at this port of loopback, which may be a proxy's. */
    public Path kubeconfig(int serverPort, String token) throws IOException {
        return Files.writeString(
                Files.createTempFile(folder, "kubeconfig", ".yaml"), """
                apiVersion: v1
                kind: Config
                current-context: test
                contexts: [{name: test, context: {cluster: test, user: test}}]
                clusters: [{name: test, cluster: {server: "https://127.0.0.1:%d", certificate-authority: "%s"}}]
                users: [{name: test, user: {token: "%s"}}]
                """.formatted(serverPort, certificate(), token));
    }

    public String tokenOf(String namespace, String serviceAccount) {
        return create(
                        "/api/v1/namespaces/" + namespace + "/serviceaccounts/" + serviceAccount + "/token",
                        "spec: {expirationSeconds: 7200}")
                .at("/status/token")
                .asText();
    }

    /** Applies each document on the server, which refuses unknown fields. One that names no namespace is cluster-wide. */
    public void apply(String manifests) throws IOException {
        List<JsonNode> documents = new YAMLMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(manifests)
                .readAll();
        for (JsonNode document : documents) {
            if (document.has("kind")) {
                String path = pathOf(document) + "?fieldManager=test&fieldValidation=Strict&force=true";
                succeeded(send("PATCH", path, "application/apply-patch+yaml", document.toString()));
            }
        }
    }

    private String pathOf(JsonNode document) {
        String version = document.path("apiVersion").asText();
        String group = (version.contains("/") ? "/apis/" : "/api/") + version;
        String plural = get(group)
                .ok()
                .path("resources")
                .valueStream()
                .filter(resource -> resource.path("kind").equals(document.path("kind")))
                .map(resource -> resource.path("name").asText())
                .filter(name -> !name.contains("/"))
                .findFirst()
                .orElseThrow(() -> new AssertionError("The server has no kind for " + document));
        String namespace = document.at("/metadata/namespace").asText();
        return group + (namespace.isEmpty() ? "" : "/namespaces/" + namespace) + "/" + plural + "/"
                + document.at("/metadata/name").asText();
    }

    /** As the admin, as are the calls below. */
    public Rest.Reply get(String path) {
        return send("GET", path, "application/json", "");
    }

    public JsonNode create(String path, String yaml) {
        return succeeded(send("POST", path, "application/json", json(yaml)));
    }

    /** A merge patch, written in YAML. */
    public JsonNode patch(String path, String yaml) {
        return succeeded(send("PATCH", path, "application/merge-patch+json", json(yaml)));
    }

    private static String json(String yaml) {
        try {
            return new YAMLMapper().readTree(yaml).toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void deleteIfThere(String path) {
        Rest.Reply reply = send("DELETE", path, "application/json", "");
        assertThat(reply.status()).as(reply.text()).isIn(200, 202, 404);
    }

    /** Makes etcd forget its history, so that a watch that resumes from before now gets "410 Gone". */
    public void expireWatches() {
        // A watch may resume from the revision at which history was cut, so that must be a new one.
        JsonNode latest = create("/api/v1/namespaces/default/configmaps", "metadata: {generateName: compaction-}");
        new Rest(URI.create(etcdAddress), Map.of())
                .post(
                        "/v3/kv/compaction",
                        Map.of(
                                "revision",
                                latest.at("/metadata/resourceVersion").asText()))
                .ok();
    }

    private static JsonNode succeeded(Rest.Reply reply) {
        assertThat(reply.status()).as(reply.text()).isBetween(200, 202);
        return Rest.parse(reply.text());
    }

    private Rest.Reply send(String method, String path, String type, String body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + port + path))
                .timeout(Duration.ofSeconds(60))
                .header("Authorization", "Bearer " + adminToken)
                .header("Content-Type", type)
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        try {
            HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
            return new Rest.Reply(response.statusCode(), response.body());
        } catch (IOException e) {
            return new Rest.Reply(0, e.toString());
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Kills them, since an API server that is asked to stop waits for its watches. */
    @Override
    public void close() {
        for (Command program : List.of(server, etcd)) {
            ProcessHandle.of(program.pid()).ifPresent(ProcessHandle::destroyForcibly);
            program.close();
        }
    }
}
