package io.tarn.agent.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.tarn.agent.limits.Limits;
import io.tarn.agent.runs.Timings;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.RunSpec;
import io.tarn.contracts.Quantities;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The pod that carries out a run. It meets the "restricted" Pod Security Standard. */
final class RunPod {
    static final String CONTAINER = "job";

    /** Holds the tag of the machine's identity, by which an agent knows its own pods. */
    static final String MACHINE_LABEL = "tarn.io/machine-tag";

    private static final String FOLDER = "/tarn";
    private static final String WORK = FOLDER + "/work";
    private static final String HOME = FOLDER + "/home";

    /** With these a container runtime would hand out devices that Kubernetes has not. */
    private static final List<String> DEVICE_VARIABLES = List.of("NVIDIA_VISIBLE_DEVICES", "ASCEND_VISIBLE_DEVICES");

    /** @param machine its name in Tarn, which is the node's unless another machine had that */
    record Place(Host host, String tag, String machine) {}

    private RunPod() {}

    /** It follows from the run's id alone, so a run's pod can always be found again. */
    static String name(String runId) {
        return "tarn-"
                + (runId.matches("[a-z0-9-]{0,57}[a-z0-9]")
                        ? runId
                        : Hashing.sha256().hashString(runId, UTF_8).toString().substring(0, 40));
    }

    /** Rounded up. 0 is no limit. */
    static long limitSeconds(RunSpec run) {
        return run.getTimeLimit().getSeconds() + (run.getTimeLimit().getNanos() > 0 ? 1 : 0);
    }

    static Pod of(RunSpec run, Place place, PodOptions options) {
        long uid = options.uid();
        // Only for while the agent is down. Kubernetes counts from before the image is pulled.
        long deadline = limitSeconds(run) + options.startTimeout().toSeconds();
        return new PodBuilder()
                .withNewMetadata()
                .withName(name(run.getRunId()))
                .addToLabels("app.kubernetes.io/managed-by", "tarn")
                .addToLabels(MACHINE_LABEL, place.tag())
                .addToLabels("tarn.io/project", run.getProject())
                .addToLabels("tarn.io/pool", run.getPool())
                .addToAnnotations("tarn.io/job", run.getJobId())
                .addToAnnotations("tarn.io/user", run.getUser())
                .endMetadata()
                .withNewSpec()
                .withNodeName(place.host().getName())
                .withRestartPolicy("Never")
                .withTerminationGracePeriodSeconds(Timings.GRACE.toSeconds())
                .withActiveDeadlineSeconds(limitSeconds(run) > 0 ? Math.min(deadline, Integer.MAX_VALUE) : null)
                .withAutomountServiceAccountToken(false)
                .withEnableServiceLinks(false)
                // Otherwise the command is process 1, which the kernel spares a TERM that it has no handler for.
                .withShareProcessNamespace(true)
                .withNewSecurityContext()
                .withRunAsNonRoot(true)
                .withRunAsUser(uid)
                .withRunAsGroup(uid)
                .withNewSeccompProfile()
                .withType("RuntimeDefault")
                .endSeccompProfile()
                .endSecurityContext()
                .withVolumes(folder("work", null), folder("home", null), folder("shared-memory", "Memory"))
                .withContainers(container(run, place, options))
                .endSpec()
                .build();
    }

    private static Volume folder(String name, @Nullable String medium) {
        return new VolumeBuilder()
                .withName(name)
                .withNewEmptyDir()
                .withMedium(medium)
                .endEmptyDir()
                .build();
    }

    private static VolumeMount mount(String name, String path) {
        return new VolumeMountBuilder().withName(name).withMountPath(path).build();
    }

    private static Container container(RunSpec run, Place place, PodOptions options) {
        return new ContainerBuilder()
                .withName(CONTAINER)
                .withImage(run.getImage().isEmpty() ? options.image() : run.getImage())
                .withCommand(run.getCommandList().stream().map(RunPod::literal).toList())
                .withWorkingDir(WORK)
                .withEnv(variables(run, place).entrySet().stream()
                        .map(variable -> new EnvVar(variable.getKey(), literal(variable.getValue()), null))
                        .toList())
                .withResources(resources(run, place.host(), options.acceleratorResource()))
                .withVolumeMounts(mount("work", WORK), mount("home", HOME), mount("shared-memory", "/dev/shm"))
                .withNewSecurityContext()
                .withAllowPrivilegeEscalation(false)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .endSecurityContext()
                .build();
    }

    /** The kubelet would replace $(NAME), and make one dollar sign of two. */
    private static String literal(String text) {
        return text.replace("$", "$$");
    }

    private static ResourceRequirements resources(RunSpec run, Host host, String acceleratorResource) {
        Limits limits = Limits.of(run, host.getSize(), host.getEnforcement());
        ResourceRequirementsBuilder resources = new ResourceRequirementsBuilder()
                .addToRequests("cpu", new Quantity(run.getCpuMillis() + "m"))
                .addToRequests("memory", new Quantity(Long.toString(run.getMemoryBytes())))
                .addToLimits("cpu", new Quantity(limits.cpuMillis() + "m"))
                .addToLimits("memory", new Quantity(Long.toString(limits.memoryBytes())));
        if (run.getAcceleratorIndexesCount() > 0) {
            resources.addToLimits(
                    acceleratorResource, new Quantity(Integer.toString(run.getAcceleratorIndexesCount())));
        }
        return resources.build();
    }

    /** The job's own variables replace the defaults, but not what Tarn has decided. */
    private static Map<String, String> variables(RunSpec run, Place place) {
        Map<String, String> variables = new TreeMap<>(Map.of("HOME", HOME, "PYTHONUNBUFFERED", "1"));
        variables.putAll(run.getEnvironmentMap());
        variables.put("TARN_JOB_ID", run.getJobId());
        variables.put("TARN_RUN_ID", run.getRunId());
        variables.put("TARN_PROJECT", run.getProject());
        variables.put("TARN_POOL", run.getPool());
        variables.put("TARN_NODE", place.machine());
        variables.put("TARN_RUN_FOLDER", HOME);
        variables.put("TARN_CPUS", Quantities.formatMillis(run.getCpuMillis()));
        for (String name : DEVICE_VARIABLES) {
            if (run.getAcceleratorIndexesCount() > 0) {
                variables.remove(name);
            } else {
                variables.put(name, "void");
            }
        }
        return variables;
    }
}
