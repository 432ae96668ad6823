package io.tarn.system.benchmarks.jobs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One agent that is a server, with its state on disk, and a client. Jobs are dispatched from one parameterized job. */
final class Nomad implements Contender {
    private static final String INSTALL = "Install Nomad with 'micromamba create -p DIR --override-channels"
            + " -c conda-forge nomad' and add DIR/bin to the PATH";

    /** Without logs, a task needs no logging process. */
    private static final String JOB = """
            {"Job": {
              "ID": "work", "Type": "batch", "ParameterizedJob": {"MetaRequired": ["script"]},
              "TaskGroups": [{
                "Name": "work",
                "RestartPolicy": {"Attempts": 0, "Mode": "fail"},
                "ReschedulePolicy": {"Attempts": 0, "Unlimited": false},
                "EphemeralDisk": {"SizeMB": 10},
                "Tasks": [{
                  "Name": "work", "Driver": "raw_exec",
                  "Config": {"command": "/bin/sh", "args": ["-c", "${NOMAD_META_script}"]},
                  "LogConfig": {"Disabled": true, "MaxFiles": 1, "MaxFileSizeMB": 1},
                  "Resources": {"CPU": 100, "MemoryMB": 64}}]}]}}
            """;

    private final String program = Programs.find("nomad", INSTALL);
    private final String version;
    private int port;

    Nomad() throws IOException, InterruptedException {
        version = Programs.output(command("version")).replaceFirst("(?s)Nomad v([\\d.]+).*", "$1");
    }

    @Override
    public String name() {
        return "Nomad " + version;
    }

    @Override
    public Role role() {
        return Role.PEER;
    }

    @Override
    public Map<String, ProcessHandle> start(Workspace workspace) throws Exception {
        Path folder = workspace.folder();
        List<Integer> ports = Loopback.freePorts(3);
        port = ports.get(0);
        Path file = Files.writeString(folder.resolve("nomad.hcl"), configuration(folder, ports));
        workspace.atEnd(() -> unmountBelow(folder));
        workspace.start("nomad", command("agent", "-config=" + file));
        workspace.await("Nomad's node is ready", this::isReady);
        try (HttpConnection connection = new HttpConnection(port)) {
            connection.call("POST", "/v1/jobs", JOB);
        }
        return workspace.daemons();
    }

    /** The fingerprinters that are denied, and the other drivers, would call clouds' metadata, Consul, Vault and Docker. */
    private static String configuration(Path folder, List<Integer> ports) {
        return """
                data_dir = "%1$s/data"
                log_level = "ERROR"
                bind_addr = "127.0.0.1"
                disable_update_check = true
                disable_anonymous_signature = true
                ports {
                  http = %2$d
                  rpc = %3$d
                  serf = %4$d
                }
                advertise {
                  http = "127.0.0.1"
                  rpc = "127.0.0.1"
                  serf = "127.0.0.1"
                }
                consul {
                  address = "unix://%1$s/no-consul"
                  auto_advertise = false
                  server_auto_join = false
                  client_auto_join = false
                }
                server {
                  enabled = true
                  bootstrap_expect = 1
                  heartbeat_grace = "10m"
                }
                client {
                  enabled = true
                  network_interface = "lo"
                  cpu_total_compute = %5$d
                  memory_total_mb = 1048576
                  gc_max_allocs = 1000000
                  gc_disk_usage_threshold = 99
                  gc_inode_usage_threshold = 99
                  options {
                    "fingerprint.denylist" = "env_aws,env_gce,env_azure,env_digitalocean,consul,vault"
                    "driver.allowlist" = "raw_exec"
                  }
                }
                telemetry {
                  collection_interval = "1m"
                  in_memory_collection_interval = "1m"
                }
                plugin "raw_exec" {
                  config {
                    enabled = true
                  }
                }
                """.formatted(folder, ports.get(0), ports.get(1), ports.get(2), SLOTS * 100);
    }

    private boolean isReady() {
        try {
            return HttpConnection.get(port, "/v1/nodes").contains("\"Status\":\"ready\"");
        } catch (IOException | BenchmarkFailure starting) {
            return false;
        }
    }

    @Override
    public List<Client> connect(int clients) throws IOException {
        List<Client> connections = new ArrayList<>();
        while (connections.size() < clients) {
            connections.add(new HttpConnection(port)
                    .asClient((connection, script) -> connection.call(
                            "POST", "/v1/job/work/dispatch", "{\"Meta\": {\"script\": \"" + script + "\"}}")));
        }
        return connections;
    }

    @Override
    public boolean isIdle() throws IOException {
        return HttpConnection.get(port, "/v1/job/work/summary").contains("\"Pending\":0,\"Running\":0");
    }

    /** As root, Nomad mounts a file system for each task's secrets. */
    private static void unmountBelow(Path folder) throws IOException, InterruptedException {
        List<String> mounts = Files.readAllLines(Path.of("/proc/self/mounts")).stream()
                .map(line -> line.split(" ", -1)[1])
                .filter(mount -> mount.startsWith(folder + "/"))
                .toList();
        if (!mounts.isEmpty()) {
            ProcessBuilder umount = new ProcessBuilder("umount", "--lazy");
            umount.command().addAll(mounts);
            Programs.output(umount);
        }
    }

    private ProcessBuilder command(String... arguments) {
        ProcessBuilder command = Programs.isolated(Map.of("CHECKPOINT_DISABLE", "1"), program);
        command.command().addAll(List.of(arguments));
        return command;
    }
}
