package io.tarn.job.runs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import io.tarn.agent.v1.RunSpec;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.kit.rules.Rule;
import io.tarn.scheduler.model.Device;
import io.tarn.scheduler.model.QueuePolicy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The job variables of the system that a script was written for. Other jobs get none, since libraries change their ways
 * on seeing them. {@link Bootstrap} adds those that name a folder, a file or all the nodes.
 */
@Rule
final class BatchVariables {
    private static final long BILLION = 1_000_000_000;

    private final Map<String, String> variables = new HashMap<>();
    private final RunSpec base;
    private final JobRun run;
    private final SubmitJobRequest request;
    private final int rank;

    private BatchVariables(RunSpec base, JobRun run, int rank) {
        this.base = base;
        this.run = run;
        this.request = run.request();
        this.rank = rank;
    }

    static Map<String, String> of(RunSpec base, JobRun run, int rank) {
        BatchVariables batch = new BatchVariables(base, run, rank);
        switch (run.request().getBatchSystem()) {
            case SLURM -> batch.slurm();
            case PBS -> batch.pbs();
            default -> {}
        }
        return batch.variables;
    }

    private void slurm() {
        long number = slurmNumber(run.isTask() ? run.arrayId() : base.getJobId());
        set(run.isTask() ? number + 1 + run.arrayIndex() : number, "SLURM_JOB_ID", "SLURM_JOBID");
        set(name(), "SLURM_JOB_NAME");
        set(base.getUser(), "SLURM_JOB_USER");
        set(base.getProject(), "SLURM_JOB_ACCOUNT");
        set(base.getPool(), "SLURM_CLUSTER_NAME");
        set(queue(), "SLURM_JOB_PARTITION");
        set(nodeCount(), "SLURM_JOB_NUM_NODES", "SLURM_NNODES");
        set(rank, "SLURM_NODEID", "SLURM_PROCID");
        set(0, "SLURM_LOCALID");
        set(run.slots().get(rank).nodeName(), "SLURMD_NODENAME");
        set(cpus(), "SLURM_CPUS_ON_NODE");
        set(onEachNode(cpus()), "SLURM_JOB_CPUS_PER_NODE");
        set(base.getMemoryBytes() >> 20, "SLURM_MEM_PER_NODE");
        slurmTasks();
        if (!devices().isEmpty()) {
            set(devices().size(), "SLURM_GPUS_ON_NODE", "SLURM_GPUS_PER_NODE");
            set(devices().stream().map(device -> "" + device.index()).collect(joining(",")), "SLURM_JOB_GPUS");
        }
        if (base.getNumber() > 1) {
            set(base.getNumber() - 1, "SLURM_RESTART_COUNT");
        }
        if (run.isTask()) {
            set(number, "SLURM_ARRAY_JOB_ID");
            set(run.arrayIndex(), "SLURM_ARRAY_TASK_ID");
        }
    }

    /** The request's environment says how many tasks its script asked for. As in Slurm, no count is set unasked. */
    private void slurmTasks() {
        long asked = count("SLURM_NTASKS", count("SLURM_NTASKS_PER_NODE", 0) * nodeCount());
        if (asked > 0) {
            set(asked, "SLURM_NTASKS", "SLURM_NPROCS");
        }
        long perNode = Math.max(1, (asked + nodeCount() - 1) / nodeCount());
        set(onEachNode(perNode), "SLURM_TASKS_PER_NODE");
        set(Math.max(1, cpus() / perNode), "SLURM_CPUS_PER_TASK");
    }

    /** Scripts and libraries do arithmetic on a Slurm job's id, and seed generators with it, so it is under 2^32. */
    private static long slurmNumber(String id) {
        return BILLION + Math.floorMod(Hashing.sha256().hashString(id, UTF_8).asLong(), BILLION);
    }

    /** Both PBS Professional's and Torque's. */
    private void pbs() {
        long perNode = count("PBS_NUM_PPN", cpus());
        set(base.getJobId(), "PBS_JOBID");
        set(name(), "PBS_JOBNAME");
        set(queue(), "PBS_QUEUE", "PBS_O_QUEUE");
        set(base.getUser(), "PBS_O_LOGNAME");
        set("PBS_BATCH", "PBS_ENVIRONMENT");
        set(rank, "PBS_NODENUM");
        set(nodeCount(), "PBS_NUM_NODES");
        set(perNode, "PBS_NUM_PPN");
        set(perNode * nodeCount(), "PBS_NP");
        set(cpus(), "NCPUS");
        if (base.hasTimeLimit()) {
            set(base.getTimeLimit().getSeconds(), "PBS_WALLTIME");
        }
        if (run.isTask()) {
            set(run.arrayId(), "PBS_ARRAY_ID");
            set(run.arrayIndex(), "PBS_ARRAY_INDEX", "PBS_ARRAYID");
        }
    }

    private void set(Object value, String... names) {
        for (String name : names) {
            variables.put(name, value.toString());
        }
    }

    private long count(String variable, long otherwise) {
        String given = request.getEnvironmentOrDefault(variable, "");
        return given.matches("[1-9][0-9]{0,8}") ? Long.parseLong(given) : otherwise;
    }

    private String onEachNode(long amount) {
        return nodeCount() == 1 ? Long.toString(amount) : amount + "(x" + nodeCount() + ")";
    }

    private String name() {
        return request.getName().isEmpty() ? base.getJobId() : request.getName();
    }

    private String queue() {
        return request.getQueue().isEmpty() ? QueuePolicy.DEFAULT : request.getQueue();
    }

    private int nodeCount() {
        return run.slots().size();
    }

    private int cpus() {
        return (base.getCpuMillis() + 999) / 1000;
    }

    private List<Device> devices() {
        return run.slots().get(rank).devices();
    }
}
