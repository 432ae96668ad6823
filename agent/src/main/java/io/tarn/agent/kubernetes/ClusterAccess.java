package io.tarn.agent.kubernetes;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import io.tarn.agent.AgentException;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The way to one cluster's API. It is always named: no default kubeconfig or address is ever tried. */
public final class ClusterAccess {
    public static final Path SERVICE_ACCOUNT = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");

    private final Config config;

    private ClusterAccess(Config config) {
        // A request that is repeated unseen could make a run's pod twice.
        config.setRequestRetryBackoffLimit(0);
        config.setWatchReconnectInterval(200);
        // The JDK fails a request when an HTTP/2 connection has its fill of streams, and each followed log is one.
        config.setHttp2Disable(true);
        config.setUserAgent("tarn-agent");
        this.config = config;
    }

    /** With no context, the file's current one is taken. */
    public static ClusterAccess ofKubeconfig(Path file, @Nullable String context) {
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw new AgentException("The kubeconfig " + file + " is not a file that can be read.");
        }
        Config config = Config.empty();
        String fallback = config.getMasterUrl();
        try {
            var parsed = KubeConfigUtils.parseConfig(file.toFile());
            String wanted = context == null ? parsed.getCurrentContext() : context;
            if (parsed.getContexts().stream().noneMatch(each -> each.getName().equals(wanted))) {
                throw new AgentException(
                        wanted == null || wanted.isEmpty()
                                ? file + " has no current context. Name one with --context."
                                : file + " has no context " + Refusal.quote(wanted) + ".");
            }
            KubeConfigUtils.merge(config, wanted, parsed);
        } catch (AgentException e) {
            throw e;
        } catch (RuntimeException e) {
            // The parser's message would quote the file, which holds a credential.
            throw new AgentException(
                    file + " is not a valid kubeconfig. 'kubectl config view' shows what is wrong.", e);
        }
        String server = config.getMasterUrl();
        if (server == null || server.equals(fallback) || !server.matches("https?://[^\\s/]+(/\\S*)?")) {
            throw new AgentException("The context in " + file + " names no cluster with a server's URL.");
        }
        config.setMasterUrl(server.endsWith("/") ? server : server + "/");
        return new ClusterAccess(config);
    }

    /** As the service account of the pod that the agent runs in, whose token the kubelet renews. */
    public static ClusterAccess ofPod(Map<String, String> environment, Path serviceAccount) {
        String host = environment.getOrDefault("KUBERNETES_SERVICE_HOST", "");
        String port = environment.getOrDefault("KUBERNETES_SERVICE_PORT", "");
        Path token = serviceAccount.resolve("token");
        if (host.isEmpty() || port.isEmpty() || !Files.isReadable(token)) {
            throw new AgentException(
                    "--in-cluster is for a pod, with KUBERNETES_SERVICE_HOST, KUBERNETES_SERVICE_PORT and " + token
                            + ". Elsewhere, give --kubeconfig.");
        }
        Config config = Config.empty();
        config.setMasterUrl("https://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port + "/");
        config.setCaCertFile(serviceAccount.resolve("ca.crt").toString());
        config.setOauthTokenProvider(() -> {
            try {
                return Files.readString(token).strip();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        return new ClusterAccess(config);
    }

    public String server() {
        return config.getMasterUrl().replaceFirst("/$", "");
    }

    Config config() {
        return config;
    }
}
