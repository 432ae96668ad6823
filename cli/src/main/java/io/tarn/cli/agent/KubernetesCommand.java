package io.tarn.cli.agent;

import io.tarn.agent.kubernetes.ClusterAccess;
import io.tarn.agent.kubernetes.KubernetesAgent;
import io.tarn.agent.kubernetes.KubernetesOptions;
import io.tarn.agent.kubernetes.PodOptions;
import io.tarn.agent.session.Gateway;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Address;
import io.tarn.cli.options.Converters;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "kubernetes",
        description = {
            "Offer a Kubernetes cluster's labelled nodes as machines, in the foreground.",
            "Each run is an unprivileged pod on the node that Tarn chose. Pods go on running when it stops."
        })
public final class KubernetesCommand implements Callable<Integer> {
    private final Session session;

    @Spec
    private CommandSpec command;

    @Option(names = "--kubeconfig", paramLabel = "FILE", description = "The cluster and the agent's credential for it.")
    private @Nullable Path kubeconfig;

    @Option(names = "--context", paramLabel = "NAME", description = "In the kubeconfig; by default its current one.")
    private @Nullable String context;

    @Option(names = "--in-cluster", description = "Use the service account of the pod that this runs in.")
    private boolean inCluster;

    @Option(
            names = "--selector",
            paramLabel = "LABELS",
            description = "The nodes to offer (default tarn.io/machine=true).")
    private String selector = "tarn.io/machine=true";

    @Option(names = "--namespace", paramLabel = "NAME", description = "For jobs' pods (default tarn-jobs).")
    private String namespace = "tarn-jobs";

    @Option(names = "--image", paramLabel = "IMAGE", description = "For jobs that name none, which otherwise fail.")
    private String image = "";

    @Option(names = "--uid", paramLabel = "N", description = "The user and group id of jobs (default 40000).")
    private int uid = 40_000;

    @Option(
            names = "--accelerator-resource",
            paramLabel = "NAME",
            description = "The resource that counts as accelerators (default nvidia.com/gpu).")
    private String acceleratorResource = "nvidia.com/gpu";

    @Option(
            names = "--start-timeout",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "How long a pod may take to start, with its image's download (default 30m).")
    private Duration startTimeout = Duration.ofMinutes(30);

    @Option(
            names = "--flavor",
            paramLabel = "FLAVOR",
            description = "For nodes without the label tarn.io/flavor; by default the one that each fits.")
    private String flavor = "";

    @Mixin
    private EnrolmentOptions enrolment = new EnrolmentOptions();

    public KubernetesCommand(Session session) {
        this.session = session;
    }

    @Override
    public Integer call() throws InterruptedException {
        if (command.parent().commandLine().getParseResult().matchedOptions().stream()
                .anyMatch(option -> !option.inherited())) {
            throw Failure.usage("The options of 'tarn agent kubernetes' go after 'kubernetes'.");
        }
        Shell shell = session.shell();
        ClusterAccess access = access();
        PodOptions pods = new PodOptions(namespace, image, uid, acceleratorResource, startTimeout);
        Address installation = enrolment.installation(session);
        JoinTokens tokens = enrolment.joinTokens(session, installation);
        KubernetesOptions options = new KubernetesOptions(
                enrolment.stateFolder(shell).orElseGet(() -> usualFolder(installation, access)),
                tokens,
                tokens::forRejoining,
                flavor,
                access,
                selector,
                pods);
        try (Gateway gateway = new Gateway(installation.uri(), enrolment.trust(shell, installation));
                KubernetesAgent agent = new KubernetesAgent(
                        gateway, options, sentence -> shell.tell(shell.clock().instant() + " " + sentence))) {
            shell.signals().beforeExit(agent::close);
            agent.run();
        }
        return 0;
    }

    private ClusterAccess access() {
        if (kubeconfig != null && !inCluster) {
            return ClusterAccess.ofKubeconfig(absolute(kubeconfig), context);
        }
        if (inCluster && kubeconfig == null && context == null) {
            return ClusterAccess.ofPod(session.shell().environment(), ClusterAccess.SERVICE_ACCOUNT);
        }
        throw Failure.usage("Name the cluster with either --kubeconfig FILE or --in-cluster.");
    }

    private Path usualFolder(Address installation, ClusterAccess access) {
        String prefix = session.signIns().isLocal(installation) ? "" : installation.fileName() + "_";
        String cluster = access.server().replaceFirst("^\\w+://", "").replaceAll("[^\\w.-]", "_");
        return session.home().agents().resolve(prefix + "kubernetes-" + cluster);
    }

    private Path absolute(Path path) {
        return session.shell().folder().resolve(path).normalize();
    }
}
