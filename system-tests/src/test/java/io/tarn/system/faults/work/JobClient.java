package io.tarn.system.faults.work;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.system.faults.history.Act;
import io.tarn.system.faults.history.Mark;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;

/** Keeps a pool's queue short but not empty, so that its nodes are always full. One job in six never ends, and is cancelled. */
record JobClient(Caller caller, String pool, Function<String, List<String>> lasting, int mostCpuMillis)
        implements Client {
    private static final int LONGEST_QUEUE = 4;

    static JobClient real(Caller caller, String pool, Path marks) {
        return new JobClient(
                caller, pool, seconds -> List.of("bash", "-c", Mark.SCRIPT, marks.toString(), seconds), 1_200);
    }

    static JobClient simulated(Caller caller, String pool) {
        return new JobClient(caller, pool, seconds -> List.of("sleep", seconds), 3_000);
    }

    @Override
    public void act(Random random) throws InterruptedException {
        boolean endless = random.nextInt(6) == 0;
        String seconds = endless ? "3600" : Double.toString(random.nextInt(30) / 10.0);
        Map<String, ?> resources = Map.of("cpu", random.nextInt(200, mostCpuMillis) + "m", "memory", "64Mi");
        int millisBeforeCancel = random.nextInt(3_000);
        caller.readUntil(
                Act.READ_JOBS,
                pool,
                "/jobs?state=QUEUED",
                queue -> queue.path("jobs").size() < LONGEST_QUEUE);
        Optional<JsonNode> job = caller.ask(
                Act.SUBMIT,
                pool,
                "/jobs",
                Map.of("command", lasting.apply(seconds), "resources", resources, "maxRequeues", 100));
        if (endless && job.isPresent()) {
            Thread.sleep(millisBeforeCancel);
            caller.ask(Act.CANCEL, pool, "/jobs/" + job.get().path("id").asText() + ":cancel", Map.of());
        }
    }
}
