package io.tarn.job.runs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tarn.agent.v1.RunSpec;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.scheduler.model.Device;
import io.tarn.scheduler.model.Slot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A job's run on nodes n0, n1 and so on, which a test can look at or start as an agent would. */
final class ExampleRun {
    final SubmitJobRequest.Builder request = SubmitJobRequest.newBuilder();
    List<String> addresses = List.of("10.0.0.1");
    List<Device> devices = List.of();
    String arrayId = "";
    int arrayIndex;

    record Ended(int exitCode, String output) {}

    RunSpec spec(int rank) {
        List<Slot> slots = IntStream.range(0, addresses.size())
                .mapToObj(node -> new Slot("id" + node, "n" + node, devices))
                .toList();
        RunSpec base = RunSpec.newBuilder()
                .setJobId(arrayId.isEmpty() ? "job" : arrayId + "_" + arrayIndex)
                .setNumber(1)
                .setCpuMillis(4000)
                .setMemoryBytes(2L << 30)
                .build();
        return RunSpecs.forRank(base, new JobRun(request.build(), arrayId, arrayIndex, slots, addresses, 20_123), rank);
    }

    Map<String, String> variables(int rank) {
        return spec(rank).getEnvironmentMap();
    }

    /** Works in {@code folder/work}. */
    Ended run(int rank, Path folder) throws IOException, InterruptedException {
        RunSpec spec = spec(rank);
        ProcessBuilder builder = new ProcessBuilder(spec.getCommandList())
                .directory(Files.createDirectories(folder.resolve("work")).toFile())
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(spec.getEnvironmentMap());
        builder.environment()
                .putAll(Map.of(
                        "PATH", folder + "/bin:/usr/bin:/bin",
                        "HOME", folder.toString(),
                        "TARN_RUN_FOLDER", folder.toString(),
                        "CUDA_VISIBLE_DEVICES", String.join(",", spec.getAcceleratorUuidsList())));
        Process process = builder.start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Ended(process.waitFor(), output);
    }
}
