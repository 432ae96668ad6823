package io.tarn.job.jobs;

import io.tarn.api.v1.JobResources;
import io.tarn.api.v1.JobType;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.contracts.ImageName;
import io.tarn.contracts.Quantities;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Limits;
import io.tarn.kit.rules.Rule;
import io.tarn.kit.rules.SecretNames;
import io.tarn.kit.rules.Times;
import io.tarn.scheduler.model.Demand;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks a request for a job, and reads what it needs of a node. */
@Rule
final class JobRequests {
    private static final int USUAL_CPU_MILLIS = 1000;
    private static final long USUAL_MEMORY_BYTES = 256L << 20;
    private static final int LARGEST_REQUEST = 1 << 20;
    /** Linux starts no program with a longer argument or variable. */
    private static final int LONGEST_WORD = (128 << 10) - 1;

    private static final int LONGEST_NAME = 128;
    private static final int LONGEST_PATH = 1024;
    private static final int MOST_ASKED_NODES = 1_000;
    private static final int MOST_NODES = 5_000;
    private static final int MOST_MODELS = 16;
    private static final int LONGEST_MODEL = 64;
    private static final int MOST_DEPENDENCIES = 100;
    private static final int MOST_TRIES = 100;
    private static final int MOST_SECRETS = 32;
    /** Each rank is sent the whole request, in one commit. */
    private static final int LARGEST_GANG_BYTES = 64 << 20;
    /** Each task's row has the asked nodes. */
    private static final int MOST_ASKED_NODES_AN_ARRAY = 1_000_000;

    private static final Pattern WORDY = Pattern.compile("[\\p{L}\\p{N}]");
    private static final Duration LONGEST_TIME_LIMIT = Duration.ofDays(3650);
    private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

    private JobRequests() {}

    static Demand demand(SubmitJobRequest request, boolean trusted, Limits limits) {
        checkProcess(request, limits);
        checkNodes(request);
        checkRest(request);
        checkSecrets(request);
        checkIdleTimeout(request);
        JobResources resources = request.getResources();
        int cpu = resources.getCpu().isEmpty()
                ? USUAL_CPU_MILLIS
                : Quantities.parseMillis("resources.cpu", resources.getCpu());
        long memory = resources.getMemory().isEmpty()
                ? USUAL_MEMORY_BYTES
                : Quantities.parseBytes("resources.memory", resources.getMemory());
        int gpu = resources.getGpu().isEmpty() ? 0 : Quantities.parseMillis("resources.gpu", resources.getGpu());
        if (cpu == 0 || memory == 0) {
            throw Refusal.invalid(cpu == 0 ? "resources.cpu" : "resources.memory", "must be more than 0.");
        }
        if (gpu > 1000 && gpu % 1000 != 0) {
            throw Refusal.invalid(
                    "resources.gpu",
                    "must be a whole number, or a share of one below 1, not " + Refusal.quote(resources.getGpu())
                            + ".");
        }
        return new Demand(
                cpu,
                memory,
                gpu,
                models(resources, gpu),
                Math.max(1, request.getNodeCount()),
                request.getExclusive(),
                Set.copyOf(request.getAskedNodesList()),
                trusted,
                workdir(request),
                isContained(request));
    }

    /** Of its array's tasks, rising; none for a single job. */
    static List<Integer> indexes(SubmitJobRequest request, Limits limits) {
        if (!request.hasArray()) {
            return List.of();
        }
        if (request.getArray().getMaxRunning() < 0) {
            throw Refusal.invalid("array.maxRunning", "must not be negative.");
        }
        List<Integer> indexes = ArrayIndexes.parse(request.getArray().getIndexes(), limits.arrayTasks());
        if (indexes.size() * request.getAskedNodesCount() > MOST_ASKED_NODES_AN_ARRAY) {
            throw Refusal.overLimit(
                    "for an array's tasks times its asked nodes; a queue can name the nodes instead",
                    MOST_ASKED_NODES_AN_ARRAY);
        }
        return indexes;
    }

    private static Set<String> models(JobResources resources, int gpu) {
        String field = "resources.gpuModels";
        if (resources.getGpuModelsCount() > MOST_MODELS) {
            throw Refusal.overLimit("GPU models a job", MOST_MODELS);
        }
        if (resources.getGpuModelsCount() > 0 && gpu == 0) {
            throw Refusal.invalid(field, "needs resources.gpu: say how many.");
        }
        for (String model : resources.getGpuModelsList()) {
            if (model.length() > LONGEST_MODEL || !WORDY.matcher(model).find()) {
                throw Refusal.invalid(
                        field,
                        "must be words of a model's name, in at most " + LONGEST_MODEL + " characters, unlike "
                                + Refusal.quote(model) + ".");
            }
        }
        return Set.copyOf(resources.getGpuModelsList());
    }

    private static void checkProcess(SubmitJobRequest request, Limits limits) {
        int scriptBytes = request.getScriptBytes().size();
        if (scriptBytes > limits.scriptBytes()) {
            throw Refusal.overLimit("bytes in a script", limits.scriptBytes());
        }
        if (request.getSerializedSize() - scriptBytes > LARGEST_REQUEST) {
            throw Refusal.overLimit("bytes in a job's command and environment", LARGEST_REQUEST);
        }
        if (scriptBytes == 0
                && (request.getCommandCount() == 0 || request.getCommand(0).isEmpty())) {
            throw Refusal.invalid("command", "must start with the program to run.");
        }
        request.getCommandList().forEach(word -> checkLength(word, "bytes in one word of a command"));
        request.getEnvironmentMap().forEach((name, value) -> {
            if (!VARIABLE.matcher(name).matches()) {
                throw Refusal.invalid(
                        "environment",
                        "must have names of letters, digits and underscores that start with no digit, unlike "
                                + Refusal.quote(name) + ".");
            }
            checkLength(name + "=" + value, "bytes in one environment variable");
        });
    }

    private static void checkLength(String word, String what) {
        if (word.getBytes(StandardCharsets.UTF_8).length > LONGEST_WORD) {
            throw Refusal.overLimit(what, LONGEST_WORD);
        }
    }

    private static void checkNodes(SubmitJobRequest request) {
        if (request.getNodeCount() < 0) {
            throw Refusal.invalid("nodeCount", "must not be negative.");
        }
        if (request.getNodeCount() > MOST_NODES) {
            throw Refusal.overLimit("nodes a job", MOST_NODES);
        }
        if ((long) request.getNodeCount() * request.getSerializedSize() > LARGEST_GANG_BYTES) {
            throw Refusal.overLimit("bytes in a job's request times its nodes", LARGEST_GANG_BYTES);
        }
        if (request.getAskedNodesCount() > MOST_ASKED_NODES) {
            throw Refusal.overLimit("asked nodes", MOST_ASKED_NODES);
        }
    }

    private static void checkRest(SubmitJobRequest request) {
        if (request.getName().codePointCount(0, request.getName().length()) > LONGEST_NAME) {
            throw Refusal.overLimit("characters in a job's name", LONGEST_NAME);
        }
        if (request.getDependenciesCount() > MOST_DEPENDENCIES) {
            throw Refusal.overLimit("dependencies a job", MOST_DEPENDENCIES);
        }
        if (request.getDependenciesList().stream()
                .anyMatch(dependency ->
                        dependency.getJob().isEmpty() || dependency.getJob().length() > LONGEST_NAME)) {
            throw Refusal.invalid("dependencies.job", "must be the id of a job or an array.");
        }
        checkTries("retries", request.getRetries());
        checkTries("maxRequeues", request.getMaxRequeues());
        if (request.hasTimeLimit()) {
            Times.checked("timeLimit", request.getTimeLimit(), LONGEST_TIME_LIMIT);
        }
    }

    private static void checkSecrets(SubmitJobRequest request) {
        if (request.getSecretsCount() > MOST_SECRETS) {
            throw Refusal.overLimit("secrets a job", MOST_SECRETS);
        }
        for (String name : request.getSecretsList()) {
            SecretNames.check("secrets", name);
            if (request.containsEnvironment(name)) {
                throw Refusal.invalid("secrets", "and environment both set " + Refusal.quote(name) + ": choose one.");
            }
        }
    }

    private static void checkIdleTimeout(SubmitJobRequest request) {
        if (request.hasIdleTimeout()) {
            Times.checked("idleTimeout", request.getIdleTimeout(), LONGEST_TIME_LIMIT);
            if (request.getType() != JobType.NOTEBOOK || request.getNodeCount() > 1) {
                throw Refusal.invalid("idleTimeout", "is only for a job of the type NOTEBOOK, on one node.");
            }
        }
    }

    private static void checkTries(String field, int count) {
        if (count < 0 || count > MOST_TRIES) {
            throw Refusal.invalid(field, "must be from 0 to " + MOST_TRIES + ", not " + count + ".");
        }
    }

    private static boolean isContained(SubmitJobRequest request) {
        if (request.getImage().isEmpty()) {
            return false;
        }
        ImageName.parse(request.getImage());
        return true;
    }

    private static String workdir(SubmitJobRequest request) {
        String path = request.getWorkdir();
        if (path.isEmpty()) {
            return path;
        }
        if (!request.getUpload().isEmpty()) {
            throw Refusal.invalid("workdir", "and upload each give the job its folder: choose one.");
        }
        List<String> parts = Stream.of(path.split("/", -1))
                .filter(part -> !part.isEmpty() && !part.equals("."))
                .toList();
        if (!path.startsWith("/") || parts.contains("..") || path.length() > LONGEST_PATH) {
            throw Refusal.invalid(
                    "workdir",
                    "must be an absolute path of at most " + LONGEST_PATH + " characters, without '..', unlike "
                            + Refusal.quote(path) + ".");
        }
        return "/" + String.join("/", parts);
    }
}
