package io.tarn.cli.jobfiles;

import static java.util.stream.Collectors.joining;

import io.tarn.api.v1.SubmitJobRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Job files in a line, and what they ask for in a few words. */
final class Scripts {
    static final Submitter SUBMITTER = submitter(OptionalInt.empty(), OptionalInt.empty());

    private Scripts() {}

    static Submitter submitter(OptionalInt nodes, OptionalInt cpus) {
        return new Submitter(
                Map.of("HERE", "there"),
                Path.of("/home/ada"),
                "login1",
                nodes,
                cpus,
                OptionalInt.empty(),
                Optional.empty());
    }

    /** The directives are separated by " ; ", and the first is on line 2. */
    static String script(String prefix, String directives) {
        return Stream.of(directives.split(" ; ", -1))
                .map(line -> prefix + " " + line + "\n")
                .collect(joining("", "#!/bin/bash\n", "hostname\n"));
    }

    static JobFile slurm(String directives) {
        return parse("job.sh", script("#SBATCH", directives));
    }

    static JobFile pbs(String directives) {
        return parse("job.sh", script("#PBS", directives));
    }

    static JobFile parse(String name, String text) {
        return JobFiles.parse(name, text, SUBMITTER);
    }

    /** Nodes, and each one's CPUs, memory and GPUs, with "-" for Tarn's default; then any models. */
    static String size(JobFile file) {
        SubmitJobRequest request = file.request();
        return Stream.concat(
                        Stream.of(
                                Integer.toString(request.getNodeCount()),
                                request.getResources().getCpu(),
                                request.getResources().getMemory(),
                                request.getResources().getGpu()),
                        request.getResources().getGpuModelsList().stream())
                .map(amount -> amount.isEmpty() ? "-" : amount)
                .collect(joining(" "));
    }

    static List<String> dependencies(JobFile file) {
        return file.request().getDependenciesList().stream()
                .map(dependency -> dependency.getAfter() + " " + dependency.getJob())
                .toList();
    }

    static List<String> warnings(JobFile file) {
        return file.warnings().stream()
                .map(warning -> warning.line() + ": " + warning.message())
                .toList();
    }
}
