package io.tarn.cli.replay;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.tarn.scheduler.model.Demand;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FillTest extends ReplayTest {
    @Test
    void jobsArePlacedInFileOrderAndOneThatDoesNotFitHoldsUpNoOther() throws IOException {
        write(NODES + "a,16000,4096,4,T4\n", JOBS + """
                pair,1000,512,2,1000,
                share,1000,512,1,600,
                large,1000,512,2,1000,
                rest,1000,512,1,400,
                cpu,4000,0,0,0,
                """);

        assertThat(placements())
                .containsExactly("name,node,gpus", "pair,a,0|1", "share,a,2", "large,,", "rest,a,2", "cpu,a,");
        assertThat(replay("--fill").out().replaceAll(" +", " ")).contains("pack 4 of 5 75.00% 43.75% 37.50% 0 of 0");
    }

    @Test
    void aJobGetsOnlyAModelThatItNamesAndOneThatNoNodeHasIsWarnedOf() throws IOException {
        write(NODES + "a,8000,4096,1,T4\nb,8000,4096,1,V100M32\n", JOBS + """
                slip,1,1,1,1000,NA
                first,1,1,1,1000,V100M16|V100M32
                second,1,1,1,1000,V100M32
                """);

        assertThat(placements()).containsExactly("name,node,gpus", "slip,,", "first,b,0", "second,,");
        assertThat(replay("--fill").err()).contains("gpu_spec of 1 of the jobs, such as 'NA'");
    }

    @Test
    void eachPolicyCountsTheJobsWithEightGpusThatItPlaced() throws IOException {
        write(NODES + "a,8000,4096,8,T4\nb,8000,4096,1,T4\n", JOBS + "one,1,1,1,1000,\neight,1,1,8,1000,\n");

        List<JsonObject> results = results("--fill --policy pack,first-fit");

        assertThat(results).map(result -> figure(result, "eightGpuJobsPlaced")).containsExactly(1.0, 0.0);
        assertThat(results).map(result -> figure(result, "gpuPercent")).containsExactly(100.0, 11.111);
    }

    @Test
    void aNameStaysTextInASpreadsheet() throws IOException {
        write(NODES + "a,8000,4096,0,\n", JOBS + "=1+1,1,1,0,0,\n\"x,y\",1,1,0,0,\n");

        assertThat(placements()).containsExactly("name,node,gpus", "'=1+1,a,", "\"x,y\",a,");
    }

    @Test
    void placementsNeverOverwriteTheTrace() throws IOException {
        write(NODES + "a,8000,4096,0,\n", JOBS + "x,1,1,0,0,\n");

        assertThat(refusal("--fill --placements ./jobs.csv")).contains("would overwrite jobs.csv");
        assertThat(Files.readString(folder.resolve("jobs.csv"))).startsWith(JOBS);
    }

    @Test
    void seedsGiveTheSameFiguresEachTimeWithBothFitsBeside() throws IOException {
        write(
                NODES + "a,32000,4096,8,T4\nb,32000,4096,8,T4\n",
                JOBS + "x,1000,1,1,700,\ny,2000,1,1,450,\nz,4000,1,2,1000,\n");

        List<JsonObject> results = results("--seeds 3");

        assertThat(results)
                .map(result -> result.get("policy").getAsString())
                .containsExactly("pack", "best-fit", "first-fit");
        assertThat(results("--seeds 3")).isEqualTo(results);
        assertThat(results("--seeds 1 --first-seed 3").get(0).getAsJsonArray("runs"))
                .containsExactly(results.get(0).getAsJsonArray("runs").get(2));
        assertThat(figure(results.get(0), "gpuPercent"))
                .isStrictlyBetween(
                        figure(results.get(0), "lowestGpuPercent"), figure(results.get(0), "highestGpuPercent"));
    }

    @Test
    void aSeededWorkloadIsShuffledAndThenLengthenedOrCutToTheGoal() {
        List<TraceJob> jobs = IntStream.range(0, 20)
                .mapToObj(number -> new TraceJob("job" + number, Demand.of(1, 1, 1000)))
                .toList();

        List<TraceJob> longer = SeededFills.workload(jobs, 26_500, 1);

        assertThat(longer).hasSize(26).isSubsetOf(jobs);
        assertThat(longer.subList(0, 20))
                .containsExactlyInAnyOrderElementsOf(jobs)
                .isNotEqualTo(jobs);
        assertThat(SeededFills.workload(jobs, 13_000, 1)).isEqualTo(longer.subList(0, 13));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            --policy pack; Choose one of
            --fill --timed; Choose one of
            --timed --placements out.csv; --placements goes with --fill
            --fill --policy fgd; must be pack, spread, best-fit or first-fit
            --fill --speed 2; go with --timed
            --timed --speed NaN; --speed must be from
            --seeds 1001; at most 1000
            --seeds 2; no job asks for any
            --fill --add-nodes H100=1; No node has the name or the GPU model 'H100'
            --fill --add-nodes a=999999; 100000 nodes at most
            --fill --remove-nodes T4=2; the file has 1
            """)
    void optionsThatMakeNoSenseAreRefused(String options, String message) throws IOException {
        write(NODES + "a,8000,4096,1,T4\n", JOBS + "x,1,1,0,0,\n");

        assertThat(refusal(options)).contains(message);
    }
}
