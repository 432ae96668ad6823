package io.tarn.system.kubernetes;

import static io.tarn.kit.testing.Patience.until;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.KubernetesApi;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** The kubelet's part for any number of nodes, one move at a time as a test calls for it. It runs nothing. */
final class PlayedKubelet implements AutoCloseable {
    static final String PODS = "/api/v1/namespaces/tarn-jobs/pods/";

    private static final String PASSWORD = "only-for-the-test";

    private final KubernetesApi api;
    private final HttpsServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<String, List<Line>> logs = new HashMap<>();
    private final Set<String> stopped = new HashSet<>();
    private final Set<String> read = ConcurrentHashMap.newKeySet();

    private record Line(Instant time, String text) {}

    PlayedKubelet(KubernetesApi api, Path folder) throws IOException, GeneralSecurityException {
        this.api = api;
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(selfSigned(Files.createTempDirectory(folder, "kubelet"))));
        server.createContext("/containerLogs/tarn-jobs/", this::serveLog);
        server.setExecutor(threads);
        server.start();
    }

    private static SSLContext selfSigned(Path folder) throws IOException, GeneralSecurityException {
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        new Command(
                        List.of(
                                keytool,
                                "-genkeypair",
                                "-keyalg",
                                "EC",
                                "-dname",
                                "CN=kubelet",
                                "-keystore",
                                "keys",
                                "-storepass",
                                PASSWORD),
                        Map.of(),
                        folder)
                .succeeds();
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(
                KeyStore.getInstance(folder.resolve("keys").toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        return tls;
    }

    /** With 8 CPUs, 16Gi and 4 GPUs. */
    void register(String node, String labels) {
        api.create(
                "/api/v1/nodes", """
                metadata: {name: %s, labels: {nvidia.com/gpu.product: Tesla-T4, %s}}
                status:
                  capacity: {cpu: "9", memory: 17Gi, nvidia.com/gpu: "4", pods: "110"}
                  allocatable: {cpu: "8", memory: 16Gi, nvidia.com/gpu: "4", pods: "110"}
                  addresses: [{type: Hostname, address: 127.0.0.1}, {type: InternalIP, address: 127.0.0.1}]
                  daemonEndpoints: {kubeletEndpoint: {Port: %d}}
                  nodeInfo: {operatingSystem: linux, architecture: amd64, osImage: Played Linux, bootID: first}
                  conditions: [{type: Ready, status: "True"}]
                """.formatted(node, labels, server.getAddress().getPort()));
    }

    void reportReady(String node, boolean ready) {
        api.patch(
                "/api/v1/nodes/" + node + "/status",
                "status: {conditions: [{type: Ready, status: '%s', message: the runtime is %s}]}"
                        .formatted(ready ? "True" : "False", ready ? "up" : "down"));
    }

    void keepWaiting(String pod, String reason, String message) {
        report(pod, "Pending", "waiting: {reason: %s, message: %s}".formatted(reason, message));
    }

    void start(String pod) {
        report(pod, "Running", "running: {startedAt: '%s'}".formatted(now()));
    }

    synchronized void print(String pod, String text) {
        logs.computeIfAbsent(pod, name -> new ArrayList<>()).add(new Line(Instant.now(), text));
        notifyAll();
    }

    /** The agent asks for a log as soon as it knows that the job has started. */
    void awaitReader(String pod) {
        until(() -> read.contains(pod), asked -> asked);
    }

    /** What the pod has printed so far can no longer be read. */
    synchronized void rotateLog(String pod) {
        logs.get(pod).replaceAll(line -> new Line(line.time(), ""));
    }

    void exit(String pod, int code, String reason) {
        closeLog(pod);
        report(
                pod,
                code == 0 ? "Succeeded" : "Failed",
                "terminated: {exitCode: %d, reason: %s, startedAt: '%s', finishedAt: '%3$s'}"
                        .formatted(code, reason, now()));
    }

    /** Waits until the pod is being deleted, and has its job end with this code. */
    void terminate(String pod, int code) {
        awaitDeletion(pod);
        exit(pod, code, code == 0 ? "Completed" : "Error");
        remove(pod);
    }

    void awaitDeletion(String pod) {
        until(() -> api.get(PODS + pod).ok().path("metadata"), metadata -> metadata.has("deletionTimestamp"));
    }

    /** The agent may have been quicker. */
    void remove(String pod) {
        closeLog(pod);
        api.deleteIfThere(PODS + pod + "?gracePeriodSeconds=0");
    }

    private synchronized void closeLog(String pod) {
        stopped.add(pod);
        notifyAll();
    }

    private void report(String pod, String phase, String state) {
        api.patch(
                PODS + pod + "/status",
                "status: {phase: %s, containerStatuses: [{name: job, state: {%s}}]}".formatted(phase, state));
    }

    private static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS);
    }

    private void serveLog(HttpExchange exchange) throws IOException {
        String pod =
                Splitter.on('/').splitToList(exchange.getRequestURI().getPath()).get(3);
        Map<String, String> query = Splitter.on('&')
                .withKeyValueSeparator('=')
                .split(exchange.getRequestURI().getQuery());
        Instant since = Instant.parse(query.getOrDefault("sinceTime", Instant.EPOCH.toString()));
        read.add(pod);
        exchange.sendResponseHeaders(200, 0);
        try (OutputStream body = exchange.getResponseBody()) {
            body.flush();
            for (int index = 0; ; index++) {
                Optional<Line> line = line(pod, index, query.containsKey("follow"));
                if (line.isEmpty()) {
                    return;
                }
                if (!line.get().text().isEmpty() && !line.get().time().isBefore(since)) {
                    String stamp = query.containsKey("timestamps") ? line.get().time() + " " : "";
                    body.write((stamp + line.get().text()).getBytes(UTF_8));
                    body.flush();
                }
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized Optional<Line> line(String pod, int index, boolean follow) throws InterruptedException {
        while (follow
                && !stopped.contains(pod)
                && logs.getOrDefault(pod, List.of()).size() <= index) {
            wait();
        }
        return logs.getOrDefault(pod, List.of()).stream().skip(index).findFirst();
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }
}
