package io.tarn.agent.runs;

import io.tarn.agent.AgentException;
import io.tarn.agent.accelerators.VisibleDevices;
import io.tarn.agent.v1.RunSpec;
import io.tarn.api.v1.AcceleratorReading;
import io.tarn.contracts.Quantities;
import io.tarn.contracts.Refusal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The variables that a job starts with. Of the agent's own, only PATH and LANG have any bearing on them. */
record JobEnvironment(String path, String language, Supplier<List<AcceleratorReading>> accelerators) {
    /** The job's own variables replace the defaults, but not what Tarn has decided. An image brings its own PATH. */
    Map<String, String> of(RunSpec run, String node, Path scratch, Map<String, String> userVariables) {
        Map<String, String> variables = new TreeMap<>(userVariables);
        if (run.getImage().isEmpty()) {
            variables.put("PATH", path);
        }
        variables.put("LANG", language);
        variables.put("PYTHONUNBUFFERED", "1");
        if (!run.getSecretsMap().keySet().containsAll(run.getSecretNamesList())) {
            throw new AgentException("The job's secrets did not come with it, as when node-service is an older one.");
        }
        Map<String, String> own = new TreeMap<>(run.getEnvironmentMap());
        own.putAll(run.getSecretsMap());
        own.forEach((name, value) -> {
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
        VisibleDevices.put(run, accelerators.get(), variables);
        return variables;
    }
}
