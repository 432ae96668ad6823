package io.tarn.cli.replay;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.tarn.cli.CommandTest;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

/** Replays nodes.csv and jobs.csv from a home that is signed in nowhere. */
abstract class ReplayTest extends CommandTest {
    static final String NODES = "sn,cpu_milli,memory_mib,gpu,model\n";
    static final String JOBS = "name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec\n";

    @BeforeEach
    final void signOut() {
        environment.put("TARN_HOME", folder.resolve("no-home").toString());
    }

    final void write(String nodes, String jobs) throws IOException {
        Files.writeString(folder.resolve("nodes.csv"), nodes);
        Files.writeString(folder.resolve("jobs.csv"), jobs);
    }

    final Result replay(String options) {
        return tarn("replay --nodes nodes.csv --jobs jobs.csv " + options);
    }

    final List<String> placements() throws IOException {
        Result result = replay("--fill --placements out.csv");
        assertThat(result.exitCode()).as(result.err()).isZero();
        return Files.readAllLines(folder.resolve("out.csv"));
    }

    final List<JsonObject> results(String options) {
        Result result = replay(options + " -o json");
        assertThat(result.exitCode()).as(result.err()).isZero();
        return JsonParser.parseString(result.out()).getAsJsonObject().getAsJsonArray("results").asList().stream()
                .map(element -> element.getAsJsonObject())
                .toList();
    }

    static double figure(JsonObject result, String name) {
        return result.get(name).getAsDouble();
    }

    final String refusal(String options) {
        Result result = replay(options);
        assertThat(result.exitCode()).isNotZero();
        assertThat(result.out()).isEmpty();
        return result.err();
    }
}
