package io.tarn.agent.kubernetes;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.gson.Gson;
import com.google.gson.JsonParser;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import io.tarn.agent.AgentException;
import io.tarn.agent.session.Loop;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** All that the agent asks of Kubernetes. Each request is made once. Thread-safe. */
final class Cluster implements AutoCloseable {
    private static final int CALLS_AT_ONCE = 8;
    private static final long PAGE = 100;

    private final KubernetesClient client;
    private final String namespace;
    private final ExecutorService calls = Executors.newFixedThreadPool(CALLS_AT_ONCE, Loop.daemons("kubernetes"));

    /** Takes a log's bytes, on any thread. */
    interface LogSink {
        void accept(ByteBuffer bytes) throws IOException;
    }

    Cluster(ClusterAccess access, String namespace) {
        this.namespace = namespace;
        try {
            this.client = new KubernetesClientBuilder()
                    .withConfig(access.config())
                    .withHttpClientFactory(new JdkHttpClientFactory())
                    .build();
        } catch (KubernetesClientException e) {
            throw new AgentException("The certificates for " + access.server() + " cannot be used: " + describe(e), e);
        }
    }

    /** The HTTP status with which the API answered, or 0 if it did not. */
    static int statusOf(Throwable failure) {
        return refusalIn(failure).map(KubernetesClientException::getCode).orElse(0);
    }

    /** As the end of a sentence, with its full stop. */
    static String describe(Throwable failure) {
        Throwable root = Throwables.getRootCause(failure);
        String words = refusalIn(failure)
                .map(KubernetesClientException::getStatus)
                .map(status -> status.getMessage())
                .orElseGet(() -> requireNonNullElse(root.getMessage(), "it does not answer"));
        return Sentences.ended(words);
    }

    private static Optional<KubernetesClientException> refusalIn(Throwable failure) {
        return Throwables.getCausalChain(failure).stream()
                .filter(KubernetesClientException.class::isInstance)
                .map(KubernetesClientException.class::cast)
                .filter(each -> each.getCode() > 0)
                .findFirst();
    }

    /** Blocks. */
    boolean allows(Right right) {
        Map<String, String> attributes = Map.of(
                "verb", right.verb(),
                "resource", right.resource(),
                "subresource", right.subresource(),
                "namespace", right.everywhere() ? "" : namespace);
        String answer = client.raw(
                "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
                "POST",
                new Gson().toJson(Map.of("spec", Map.of("resourceAttributes", attributes))));
        if (answer == null) {
            throw new KubernetesClientException("it is not a Kubernetes API server");
        }
        return JsonParser.parseString(answer)
                .getAsJsonObject()
                .getAsJsonObject("status")
                .get("allowed")
                .getAsBoolean();
    }

    /** Blocks, and throws unless the API lists nodes by this selector. */
    void probe(String selector) {
        client.nodes()
                .withLabelSelector(selector)
                .list(new ListOptionsBuilder().withLimit(1L).build());
    }

    Watched<Node> watchNodes(String selector) {
        return new Watched<>(
                client.nodes().withLabelSelector(selector).withLimit(PAGE).runnableInformer(0),
                node -> node.getStatus().setImages(List.of()),
                (node, deleted) -> {});
    }

    /** Those of every namespace. The listener is told, on any thread, of each pod and whether it has been deleted. */
    Watched<Pod> watchPods(String node, BiConsumer<Pod, Boolean> listener) {
        return new Watched<>(
                client.pods().inAnyNamespace().withField("spec.nodeName", node).runnableInformer(0),
                Cluster::trim,
                listener);
    }

    /** Drops what is large and of no use, other people's variables among it. */
    private static void trim(Pod pod) {
        pod.getSpec().setVolumes(List.of());
        Stream.concat(pod.getSpec().getInitContainers().stream(), pod.getSpec().getContainers().stream())
                .forEach(container -> {
                    container.setEnv(List.of());
                    container.setCommand(List.of());
                    container.setArgs(List.of());
                    container.setVolumeMounts(List.of());
                });
    }

    CompletableFuture<Pod> create(Pod pod) {
        return CompletableFuture.supplyAsync(
                () -> client.pods().inNamespace(namespace).resource(pod).create(), calls);
    }

    /** Asks the API itself, since a watch may be behind. */
    CompletableFuture<Optional<Pod>> find(String pod) {
        return CompletableFuture.supplyAsync(
                () -> Optional.ofNullable(
                        client.pods().inNamespace(namespace).withName(pod).get()),
                calls);
    }

    /** With the pod's own grace period. One that is gone is no failure. */
    CompletableFuture<Void> delete(String pod) {
        return CompletableFuture.runAsync(
                () -> client.pods().inNamespace(namespace).withName(pod).delete(), calls);
    }

    /**
     * Reads the job's output from that second on, each line with its time before it. It holds no thread meanwhile, as the
     * client's own methods would. Completing the result hangs up.
     */
    CompletableFuture<Void> readLog(String pod, Instant since, boolean follow, LogSink sink) {
        HttpClient http = client.getHttpClient();
        HttpRequest request = http.newHttpRequestBuilder()
                .uri(client.getMasterUrl() + "api/v1/namespaces/" + namespace + "/pods/" + pod + "/log?container="
                        + RunPod.CONTAINER + "&timestamps=true&follow=" + follow + "&sinceTime="
                        + since.truncatedTo(ChronoUnit.SECONDS))
                .timeout(30, TimeUnit.SECONDS)
                .build();
        CompletableFuture<Void> result = new CompletableFuture<>();
        var unused = http.consumeBytes(request, (buffers, body) -> {
                    for (ByteBuffer buffer : buffers) {
                        sink.accept(buffer);
                    }
                    body.consume();
                })
                .thenCompose(response -> {
                    AsyncBody body = response.body();
                    var unusedHangUp = result.whenComplete((done, failure) -> body.cancel());
                    if (!response.isSuccessful()) {
                        throw new KubernetesClientException("Kubernetes answered with the status " + response.code());
                    }
                    body.consume();
                    return body.done();
                })
                .handle((done, failure) ->
                        failure == null ? result.complete(null) : result.completeExceptionally(failure));
        return result;
    }

    @Override
    public void close() {
        calls.shutdownNow();
        client.close();
    }
}
