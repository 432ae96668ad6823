package io.tarn.cli.replay;

import static java.util.stream.Collectors.toUnmodifiableSet;

import io.tarn.scheduler.model.Demand;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A row of the job file. */
record TraceJob(String name, Demand demand) {
    static final List<String> COLUMNS = List.of("name", "cpu_milli", "memory_mib", "num_gpu", "gpu_milli");

    static List<TraceJob> read(Path file) throws IOException {
        return Sheet.read(file, COLUMNS, TraceJob::of);
    }

    static TraceJob of(Sheet.Row row) {
        String name = row.name("name", "cpu_milli");
        Demand size = Demand.of(
                (int) row.number("cpu_milli", TraceNode.MOST_CPU_MILLIS),
                row.number("memory_mib", TraceNode.MOST_MEBIBYTES) << 20,
                acceleratorMillis(row));
        Set<String> models = Stream.of(row.text("gpu_spec").split("\\|", -1))
                .map(String::strip)
                .filter(model -> !model.isEmpty() && size.acceleratorMillis() > 0)
                .collect(toUnmodifiableSet());
        return new TraceJob(name, size.withModels(models));
    }

    private static int acceleratorMillis(Sheet.Row row) {
        int count = (int) row.number("num_gpu", TraceNode.MOST_GPUS);
        int each = (int) row.number("gpu_milli", 1000, 1000);
        if (each < 1000 && (each == 0 ? count != 0 : count != 1)) {
            throw row.mistake(
                    "num_gpu " + count + " does not go with gpu_milli " + each
                            + ". A job takes no GPU (0 and 0), a share of one (1 and 1 to 999), or whole ones (gpu_milli 1000)");
        }
        return count * each;
    }
}
