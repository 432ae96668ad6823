package io.tarn.system.benchmarks.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A controller, one node and MUNGE, set up as Slurm's High Throughput Computing Administration Guide advises. */
final class Slurm implements Contender {
    private static final String INSTALL =
            "Install Slurm with 'apt-get install --no-install-recommends slurmctld slurmd slurm-client munge'";

    enum Tuning {
        EAGER("batch_sched_delay=0,sched_min_interval=0"),
        DEFERRING("defer,batch_sched_delay=3,sched_min_interval=2000000");

        private final String parameters;

        Tuning(String parameters) {
            this.parameters = parameters;
        }
    }

    private final Tuning tuning;
    private final Map<String, String> programs = new HashMap<>();
    private final String host;
    private final InetAddress address;
    private final String version;
    private Path folder = Path.of("");

    Slurm(Tuning tuning) throws IOException, InterruptedException {
        this.tuning = tuning;
        for (String name : List.of("slurmctld", "slurmd", "sbatch", "squeue", "sinfo", "munged", "mungekey")) {
            programs.put(name, Programs.find(name, INSTALL));
        }
        version = Programs.output(command("slurmd", "-V")).replaceFirst(".* ", "");
        host = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        address = InetAddress.getByName(host);
        if (!address.isLoopbackAddress()) {
            throw new BenchmarkFailure(
                    "Slurm listens on the address of the host's name, and %s is not loopback: add '127.0.1.1 %s' to /etc/hosts."
                            .formatted(address.getHostAddress(), host));
        }
    }

    @Override
    public String name() {
        return "Slurm " + version + ", " + tuning.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public Role role() {
        return Role.PEER;
    }

    @Override
    public boolean startsJobsAtOnce() {
        return tuning == Tuning.EAGER;
    }

    @Override
    public Map<String, ProcessHandle> start(Workspace workspace) throws Exception {
        folder = workspace.folder();
        List<Integer> ports = Loopback.freePorts(2);
        Files.writeString(folder.resolve("slurm.conf"), configuration(ports.get(0), ports.get(1)));
        Files.createDirectory(folder.resolve("state"));
        Files.createDirectory(folder.resolve("spool"));
        workspace.atEnd(this::killSteps);

        Programs.output(command("mungekey", "--create", "--keyfile=" + folder.resolve("munge.key")));
        workspace.start(
                "munged",
                command(
                        "munged",
                        "--foreground",
                        "--num-threads=10",
                        "--origin=127.0.0.1",
                        "--key-file=" + folder.resolve("munge.key"),
                        "--socket=" + folder.resolve("munge.socket"),
                        "--pid-file=" + folder.resolve("munge.pid"),
                        "--seed-file=" + folder.resolve("munge.seed")));
        workspace.await("MUNGE listens", () -> Files.exists(folder.resolve("munge.socket")));
        workspace.start("slurmctld", command("slurmctld", "-D"));
        workspace.await("Slurm has its state", () -> Files.exists(folder.resolve("state/clustername")));
        workspace.start("slurmd", command("slurmd", "-D", "-N", "node"));
        workspace.await(
                "Slurm's node is idle",
                () -> Programs.output(command("sinfo", "--noheader", "--format=%T"))
                        .equals("idle"));
        return workspace.daemons();
    }

    private String configuration(int controllerPort, int nodePort) {
        return """
                ClusterName=benchmark
                SlurmctldHost=%1$s(%2$s)
                SlurmctldPort=%3$d
                SlurmdPort=%4$d
                CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
                SlurmUser=%5$s
                SlurmdUser=%5$s
                AuthInfo=socket=%6$s/munge.socket
                StateSaveLocation=%6$s/state
                SlurmdSpoolDir=%6$s/spool
                SlurmctldPidFile=%6$s/slurmctld.pid
                SlurmdPidFile=%6$s/slurmd.pid
                MailProg=/bin/true

                AccountingStorageType=accounting_storage/none
                JobAcctGatherType=jobacct_gather/none
                JobCompType=jobcomp/none
                MpiDefault=none
                ProctrackType=proctrack/pgid
                TaskPlugin=task/none
                PriorityType=priority/basic
                SchedulerType=sched/builtin
                SchedulerParameters=%7$s,default_queue_depth=%8$d
                SelectType=select/cons_res
                SelectTypeParameters=CR_CPU
                MaxJobCount=1000000
                MinJobAge=2
                MessageTimeout=60
                SlurmctldDebug=error
                SlurmdDebug=error

                SlurmdParameters=config_overrides
                NodeName=node NodeHostname=%1$s NodeAddr=%2$s CPUs=%8$d
                PartitionName=all Nodes=node Default=YES State=UP
                """.formatted(
                        host.replaceFirst("\\..*", ""),
                        address.getHostAddress(),
                        controllerPort,
                        nodePort,
                        System.getProperty("user.name"),
                        folder,
                        tuning.parameters,
                        SLOTS);
    }

    /** Each client is a shell that runs sbatch for every line, as a JVM is slow to start processes. */
    @Override
    public List<Client> connect(int clients) throws IOException {
        String loop = "while read -r job; do \"$0\" --quiet --output=/dev/null --wrap \"$job\" 2>&1; echo $?; done";
        List<Client> shells = new ArrayList<>();
        while (shells.size() < clients) {
            shells.add(new Shell(Programs.isolated(variables(), "sh", "-c", loop, programs.get("sbatch"))
                    .directory(folder.toFile())
                    .start()));
        }
        return shells;
    }

    private record Shell(Process process) implements Client {
        @Override
        public void submit(String script) throws IOException {
            process.getOutputStream().write((script + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
            String reply = process.inputReader(UTF_8).readLine();
            if (!"0".equals(reply)) {
                throw new BenchmarkFailure("sbatch failed: " + reply);
            }
        }

        @Override
        public void close() {
            process.descendants().forEach(ProcessHandle::destroy);
            process.destroy();
        }
    }

    @Override
    public boolean isIdle() throws IOException, InterruptedException {
        return Programs.output(command("squeue", "--noheader", "--format=%i")).isEmpty();
    }

    /** A job's slurmstepd leaves its parent and waits for ever for the controller. Ours are known by their folder. */
    private void killSteps() {
        ProcessHandle.allProcesses()
                .filter(process -> process.info().command().orElse("").contains("/slurmstepd"))
                .filter(this::worksInFolder)
                .forEach(ProcessHandle::destroyForcibly);
    }

    private boolean worksInFolder(ProcessHandle process) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/cwd"))
                    .startsWith(folder);
        } catch (IOException endedOrAnothers) {
            return false;
        }
    }

    private ProcessBuilder command(String program, String... arguments) {
        ProcessBuilder command = Programs.isolated(variables(), programs.get(program));
        command.command().addAll(List.of(arguments));
        return command;
    }

    private Map<String, String> variables() {
        return Map.of("SLURM_CONF", folder.resolve("slurm.conf").toString());
    }
}
