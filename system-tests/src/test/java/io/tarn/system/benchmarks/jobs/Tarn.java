package io.tarn.system.benchmarks.jobs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tarn as {@code ./tarn up} ships it, with a second real agent that offers a CPU for each slot. */
final class Tarn implements Contender {
    private static final Pattern PROCESS = Pattern.compile("\"name\": \"([\\w-]+)\",\\s+\"pid\": (\\d+)");
    private static final Pattern GATEWAY = Pattern.compile("\"name\": \"gateway\",[^}]*\"port\": (\\d+)");

    private final boolean running;
    private final Map<String, String> environment = new HashMap<>();
    private int port;
    private String jobs = "";
    private String authorization = "";

    /** The installation in TARN_HOME if it is running, or else one of the benchmark's own. */
    Tarn(boolean running) {
        this.running = running;
    }

    @Override
    public String name() {
        return "Tarn";
    }

    @Override
    public Role role() {
        return Role.TARN;
    }

    @Override
    public Map<String, ProcessHandle> start(Workspace workspace) throws Exception {
        Path jobsFolder = workspace.folder().resolveSibling("tarn-jobs");
        Files.setPosixFilePermissions(
                Files.createDirectories(jobsFolder), PosixFilePermissions.fromString("rwxr-xr-x"));
        if (!running) {
            // One home for all runs, since a new one takes Keycloak a minute.
            environment.put(
                    "TARN_HOME", workspace.folder().resolveSibling("tarn-home").toString());
            environment.put("TARN_LOCAL_JOBS_DIR", jobsFolder.toString());
            workspace.atEnd(() -> tarn("down", "--force"));
            tarn("up", "--port", Loopback.freePorts(1).get(0).toString());
        }
        String status = tarn("status", "-o", "json");
        Matcher gateway = GATEWAY.matcher(status);
        if (!gateway.find()) {
            throw new BenchmarkFailure("Tarn is not running: start it with './tarn up', or leave out --running.");
        }
        port = Integer.parseInt(gateway.group(1));

        Process agent = workspace.start(
                "agent",
                command(
                        "agent",
                        "--flavor=benchmark",
                        "--cpus=" + SLOTS,
                        "--memory=1Ti",
                        "--retention=1m",
                        "--jobs-dir=" + jobsFolder));
        createPool(workspace);

        Map<String, ProcessHandle> processes = new LinkedHashMap<>();
        PROCESS.matcher(status)
                .results()
                .forEach(found -> ProcessHandle.of(Long.parseLong(found.group(2)))
                        .ifPresent(process -> processes.put(found.group(1), process)));
        // All the others are its children.
        processes.remove("supervisor");
        processes.put("agent", agent.toHandle());
        return processes;
    }

    private void createPool(Workspace workspace) throws Exception {
        String pool = "benchmark-" + Long.toString(System.currentTimeMillis(), 36);
        String pools = "/v1/projects/default/pools";
        jobs = pools + "/" + pool + "/jobs";
        signIn();
        workspace.await("the agent has enrolled", () -> get("/v1/flavors").contains("\"benchmark\""));
        tarn("pool", "create", pool, "--flavor=benchmark", "--count=1");
        workspace.atEnd(() -> {
            tarn("pool", "delete", pool, "--force");
            workspace.await("the pool is gone", () -> !get(pools).contains(pool));
        });
        workspace.await("the pool is running", () -> get(pools + "/" + pool).contains("\"RUNNING\""));
    }

    @Override
    public List<Client> connect(int clients) throws IOException, InterruptedException {
        signIn();
        List<Client> connections = new ArrayList<>();
        while (connections.size() < clients) {
            connections.add(new HttpConnection(port).asClient(this::submit));
        }
        return connections;
    }

    private void submit(HttpConnection connection, String script) throws IOException {
        String job = "{\"command\": [\"sh\", \"-c\", \"" + script + "\"]}";
        connection.call("POST", jobs, job, authorization, "Idempotency-Key: " + UUID.randomUUID());
    }

    @Override
    public boolean isIdle() throws IOException {
        if (hasJob("state=QUEUED&state=STARTING&state=RUNNING")) {
            return false;
        }
        if (hasJob("state=FAILED")) {
            throw new BenchmarkFailure("One of Tarn's jobs failed: " + get(jobs + "?pageSize=1&state=FAILED"));
        }
        return true;
    }

    private boolean hasJob(String query) throws IOException {
        return get(jobs + "?pageSize=1&" + query).contains("\"id\"");
    }

    private void signIn() throws IOException, InterruptedException {
        authorization = "Authorization: Bearer " + tarn("token");
    }

    private String get(String path) throws IOException {
        return HttpConnection.get(port, path, authorization);
    }

    private String tarn(String... arguments) throws IOException, InterruptedException {
        return Programs.output(command(arguments));
    }

    private ProcessBuilder command(String... arguments) {
        ProcessBuilder command =
                new ProcessBuilder(Path.of("tarn").toAbsolutePath().toString());
        command.command().addAll(List.of(arguments));
        command.environment().keySet().removeAll(List.of("TARN_ADDRESS", "TARN_TOKEN", "TARN_PROJECT"));
        command.environment().putAll(environment);
        return command;
    }
}
