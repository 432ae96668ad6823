package io.tarn.cli.nodes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.JsonFormat;
import io.tarn.api.v1.ListNodesRequest;
import io.tarn.api.v1.ListNodesResponse;
import io.tarn.api.v1.ListReadingsResponse;
import io.tarn.api.v1.NodeServiceGrpc;
import io.tarn.api.v1.UsageServiceGrpc;
import io.tarn.cli.CommandTest;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.OptionalInt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TopCommandTest extends CommandTest {
    private static final String RESTORED = "\033[?25h\033[?1049l";

    private final ListNodesResponse.Builder nodes = ListNodesResponse.newBuilder();
    private final ListReadingsResponse.Builder readings = ListReadingsResponse.newBuilder();

    @BeforeEach
    void answer() throws IOException {
        JsonFormat.parser().merge("""
                {nodes: [{name: 'gpu-2', project: 'default', pool: 'local', state: 'ABNORMAL', simulated: true,
                          cpuMillis: {total: 8000}, memoryBytes: {total: 17179869184}},
                         {name: 'gpu-1', project: 'default', pool: 'local', state: 'AVAILABLE', jobIds: ['41'],
                          cpuMillis: {available: 4000, total: 8000}, acceleratorMillis: {available: 1000, total: 2000},
                          memoryBytes: {available: 8589934592, total: 17179869184}}]}""", nodes);
        JsonFormat.parser().merge("""
                {readings: [{project: 'default', pool: 'local', node: 'gpu-1',
                  held: [{cpuMillis: 4000, memoryBytes: 8589934592, acceleratorMillis: 1000}],
                  reading: {cpuMillis: 1250, memoryUsedBytes: 3221225472,
                    runs: [{runId: '41-1', job: '41', user: 'a\\u001bda', cpuMillis: 1000, acceleratorUtilizationPercent: 90}],
                    accelerators: [{model: 'A100', utilizationPercent: 90, memoryUsedBytes: 0, memoryTotalBytes: 85899345920,
                                    temperatureCelsius: 61, powerWatts: 250.4, healthy: true, runIds: ['41-1']},
                                   {index: 1, model: 'A100', healthy: false, problem: 'ECC errors'}]}},
                  {project: 'default', pool: 'local', node: 'filtered-out'}]}""", readings);
        server.answer(NodeServiceGrpc.getListNodesMethod(), request -> nodes.build());
        server.answer(UsageServiceGrpc.getListReadingsMethod(), request -> readings.build());
    }

    @Test
    void offATerminalItPrintsOnceAndWhatIsUnknownIsNoZero() {
        assertThat(tarn("top --name gpu --sort accelerators").out()).isEqualTo("""
                NODE    STATE       CPUS-FREE   CPUS-USED   MEMORY-FREE   MEMORY-USED   GPUS-FREE   GPU-USE   JOBS   NOTES
                gpu-2   ABNORMAL    0/8         -           0/16Gi        -             -           -         0      simulated
                gpu-1   AVAILABLE   4/8         1.25        8Gi/16Gi      3Gi           1/2         90%       1      -
                """);
        assertThat(server.requests(ListNodesRequest.class))
                .map(request -> request.getName() + ", " + request.getOrderBy())
                .containsExactly("gpu, accelerators desc");
        assertThat(tarn("top --view devices").out()).isEqualTo("""
                NODE    INDEX   MODEL   USE   MEMORY   TEMPERATURE   POWER   JOBS   HEALTH       NOTES
                gpu-1   0       A100    90%   0/80Gi   61C           250W    41     ok           -
                gpu-1   1       A100    -     -        -             -       -      ECC errors   -
                """);
        screenWidth = OptionalInt.of(120);
        assertThat(tarn("top --view jobs --once").out()).isEqualTo("""
                NODE    JOB   USER        CPUS-USED   MEMORY-USED   GPUS   GPU-USE   GPU-MEMORY   NOTES
                gpu-1   41    a\\u001bda   1/4         -/8Gi         1      90%       -            -
                """);
        assertThat(tarn("top -o json").out()).contains("\"cpuMillis\": 1250").doesNotContain("filtered-out", "\033");
    }

    @Test
    void itOutlivesARestartAndCtrlCGivesTheTerminalBack() {
        screenWidth = OptionalInt.of(120);
        Duration interval = Duration.ofSeconds(7);
        onSleep = () -> {
            if (sleeps.get(sleeps.size() - 1).equals(interval)) {
                step(Collections.frequency(sleeps, interval));
            }
        };
        Result result = tarn("top --interval 7s");

        assertThat(result.exitCode()).isZero();
        String[] frames = result.out().split("\033\\[H", -1);
        assertThat(frames[0]).isEqualTo("\033[?1049h\033[?25l");
        assertThat(frames[1]).contains("1.25").doesNotContain("Trying again");
        assertThat(frames[2]).contains("1.25", "As of 2026-01-01T12:00:00Z. Trying again");
        assertThat(frames[frames.length - 1])
                .contains("7.5")
                .doesNotContain("Trying again")
                .endsWith(RESTORED);
    }

    private void step(int look) {
        try {
            if (look == 1) {
                server.stopGateway();
            } else if (look == 2) {
                readings.getReadingsBuilder(0).getReadingBuilder().setCpuMillis(7500);
                server.startGateway();
            } else if (lastOut.toString(UTF_8).contains("7.5")) {
                exitActions.forEach(Runnable::run);
            }
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    @Test
    void aFrameFitsTheTerminalAndARefusalEndsItCleanly() {
        screenWidth = OptionalInt.of(40);
        for (int i = 0; i < 30; i++) {
            nodes.addNodes(nodes.getNodes(0));
        }
        onSleep = () -> server.answer(NodeServiceGrpc.getListNodesMethod(), request -> {
            throw Refusal.notFound("pool", "local");
        });
        Result result = tarn("top --pool local");

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).contains("NOT_FOUND");
        assertThat(result.out()).endsWith(RESTORED);
        assertThat(result.out().replaceAll("\033\\[[?0-9]*[a-zA-Z]", "").lines())
                .hasSize(24)
                .endsWith("(12 more)")
                .allMatch(line -> line.length() < 40);
    }
}
