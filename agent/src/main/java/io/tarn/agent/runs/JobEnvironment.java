package io.tarn.agent.runs;

import static java.util.stream.Collectors.joining;

import io.tarn.agent.AgentException;
import io.tarn.agent.v1.RunSpec;
import io.tarn.contracts.Quantities;
import io.tarn.contracts.Refusal;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** The variables that a job starts with. Of the agent's own, only PATH and LANG have any bearing on them. */
record JobEnvironment(String path, String language) {
    private static final String ASCEND_DEVICES = "ASCEND_RT_VISIBLE_DEVICES";

    /** The job's own variables replace the defaults, but not what Tarn has decided. */
    Map<String, String> of(RunSpec run, String node, Path scratch, Map<String, String> userVariables) {
        Map<String, String> variables = new TreeMap<>(userVariables);
        variables.put("PATH", path);
        variables.put("LANG", language);
        variables.put("PYTHONUNBUFFERED", "1");
        run.getEnvironmentMap().forEach((name, value) -> {
            if (name.isEmpty() || name.contains("=") || (name + value).contains("\0")) {
                throw new AgentException("No process can have the environment variable " + Refusal.quote(name) + ".");
            }
            variables.put(name, value);
        });
        variables.put("TARN_JOB_ID", run.getJobId());
        variables.put("TARN_RUN_ID", run.getRunId());
        variables.put("TARN_PROJECT", run.getProject());
        variables.put("TARN_POOL", run.getPool());
        variables.put("TARN_NODE", node);
        variables.put("TARN_RUN_FOLDER", scratch.toString());
        variables.put("TARN_CPUS", Quantities.formatMillis(run.getCpuMillis()));
        String indexes =
                run.getAcceleratorIndexesList().stream().map(String::valueOf).collect(joining(","));
        // The indexes are nvidia-smi's, and CUDA would otherwise count the fastest device first.
        variables.put("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
        variables.put(
                "CUDA_VISIBLE_DEVICES",
                run.getAcceleratorUuidsCount() == 0 ? indexes : String.join(",", run.getAcceleratorUuidsList()));
        // NPUs that the agent does not find cannot be asked for, so a job that was given none may name its own.
        if (!indexes.isEmpty() || !variables.containsKey(ASCEND_DEVICES)) {
            variables.put(ASCEND_DEVICES, indexes);
        }
        return variables;
    }
}
