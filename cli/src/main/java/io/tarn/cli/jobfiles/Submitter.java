package io.tarn.cli.jobfiles;

import io.tarn.agent.host.Programs;
import io.tarn.api.v1.JobArray;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * What a batch script's meaning depends on, apart from its text. The amounts, which are for each node, and the array are
 * the command line's: they replace the script's before anything is worked out from them, such as memory by the CPU.
 */
public record Submitter(
        Map<String, String> environment,
        Path folder,
        String host,
        OptionalInt nodes,
        OptionalInt cpus,
        OptionalInt gpus,
        Optional<JobArray> array) {

    public static String thisHost() {
        return Programs.output("uname", "-n").orElse("localhost");
    }
}
