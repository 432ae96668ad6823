package io.tarn.cli.replay;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimelineTest extends ReplayTest {
    private static final String TIMED =
            "name,cpu_milli,memory_mib,num_gpu,gpu_milli,creation_time,deletion_time,scheduled_time\n";
    private static final String TWO_GPUS = NODES + "a,4000,4096,2,T4\n";
    /** The second runs for 100 seconds too: the trace had it wait for 30. */
    private static final String TWO_JOBS = TIMED + "x,1000,1,2,1000,1000,1100,1000\ny,1000,1,1,1000,1020,1150,1050\n";

    @Test
    void aJobWaitsUntilAnotherLeavesAndMoreNodesAreShownBeside() throws IOException {
        write(TWO_GPUS, TWO_JOBS);

        List<JsonObject> results = results("--timed --add-nodes T4=1");

        assertThat(results).map(result -> figure(result, "nodes")).containsExactly(1.0, 2.0);
        assertThat(results).map(result -> wait(result, "mean")).containsExactly(40.0, 0.0);
        assertThat(results).map(result -> figure(result, "spanSeconds")).containsExactly(200.0, 120.0);
        assertThat(results).map(result -> figure(result, "gpuPercent")).containsExactly(75.0, 62.5);
        assertThat(results).map(result -> figure(result, "peakGpuPercent")).containsExactly(100.0, 75.0);
        assertThat(replay("--timed").out().replaceAll(" +", " "))
                .contains("given pack 1 40s 0s 1m20s 1m20s 0 of 2 75.00%");
    }

    @Test
    void speedBringsArrivalsCloserAndLeavesDurations() throws IOException {
        write(TWO_GPUS, TWO_JOBS);

        assertThat(wait(results("--timed --speed 4").get(0), "max")).isEqualTo(95);
    }

    @Test
    void withTimeLimitsAShortJobIsBackfilled() throws IOException {
        write(TWO_GPUS, TIMED + "x,1,1,1,1000,0,100,\nblocked,1,1,2,1000,10,60,\nshort,1,1,1,1000,20,50,\n");

        assertThat(wait(results("--timed").get(0), "max")).isEqualTo(130);
        assertThat(wait(results("--timed --time-limits").get(0), "mean")).isEqualTo(30);
    }

    @Test
    void aJobTooLargeForEveryNodeNeverStartsAndOneWithNoEndRunsToTheLast() throws IOException {
        write(TWO_GPUS, TIMED + "huge,1,1,8,1000,0,50,\nendless,1,1,1,1000,0,,\ninstant,1,1,1,1000,7,7,\n");

        JsonObject result = results("--timed").get(0);

        assertThat(figure(result, "neverStarted")).isEqualTo(1);
        assertThat(figure(result, "spanSeconds")).isEqualTo(50);
    }

    @Test
    void withoutNodesNothingStarts() throws IOException {
        write(TWO_GPUS, TWO_JOBS);

        JsonObject changed = results("--timed --remove-nodes a=1").get(1);

        assertThat(figure(changed, "neverStarted")).isEqualTo(2);
        assertThat(changed.has("waitSeconds")).isFalse();
    }

    @Test
    void timesMustBeThereAndInOrder() throws IOException {
        write(TWO_GPUS, JOBS + "x,1,1,0,0,\n");
        assertThat(refusal("--timed")).contains("no column creation_time or deletion_time");

        write(TWO_GPUS, TIMED + "x,1,1,0,0,9,5,\n");
        assertThat(refusal("--timed")).contains("line 2: deletion_time 5 is before the job's start at 9");
    }

    private static double wait(JsonObject result, String name) {
        return figure(result.getAsJsonObject("waitSeconds"), name);
    }
}
