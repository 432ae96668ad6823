package io.tarn.cli.replay;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TraceFilesTest extends ReplayTest {
    private static final String NODE = NODES + "a,8000,4096,1,T4\n";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "name,cpu_milli,memory_mib,num_gpu,gpu_milli\nx,8000,1,1,500\ny,1,1,0,0",
                "\uFEFFname;cpu_milli;memory_mib;num_gpu;gpu_milli\r\nx;8000,0;1;1;500\r\n;;;;\r\ny;1;1;0;0\r\n\r\n",
                "Jobs, \"March\n\nGPU milli\tNum GPU\tName\tCPU milli\tmemory-MiB\tqos\n500\t1\tx\t8000\t1\tLS\n0\t0\ty\t1\t1\n",
                "\"\",\"name\",\"cpu_milli\",\"memory_mib\",\"num_gpu\",\"gpu_milli\"\n1,\"x\",8e+03,1,1,5.0E2\n2,\"y\",1,1,0,0\n",
                "name, cpu_milli, memory_mib, num_gpu, gpu_milli,\n x , 8000.0 , 1, 1, 500,\ny, 1, 1, 0, 0,\n"
            })
    void aFileGivesTheSameHoweverItWasSaved(String jobs) throws IOException {
        write(NODE, jobs);

        assertThat(placements()).containsExactly("name,node,gpus", "x,a,0", "y,,");
        assertThat(figure(results("--fill").get(0), "gpuPercent")).isEqualTo(50);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            x,8.000,1,0,0,; cpu_milli must be a whole number
            x,1.5e0,1,0,0,; cpu_milli must be a whole number
            x,1e99,1,0,0,; cpu_milli must be a whole number
            x,1,-1,0,0,; memory_mib must be a whole number
            x,1,,0,0,; memory_mib is empty
            x,1,1,2,500,; num_gpu 2 does not go with gpu_milli 500
            x,8,000,1,1,1000,T4; it has 7 values, and the header has 6
            "x,1,1,0,0,; a quoted value is not closed
            """)
    void aMistakeIsNamedWithItsLine(String row, String message) throws IOException {
        write(NODE, JOBS + "fine,1,1,0,0,\n\n" + row + "\n");

        assertThat(refusal("--fill")).contains("jobs.csv, line 4: " + message);
    }

    @Test
    void aRowOfTotalsIsNoNodeThoughAJobMayBeNamedTotal() throws IOException {
        write(NODE + "b,4000,4096,1,T4\nTotal,12000,8192,2,\n", JOBS + "x,1,1,0,0,\n");
        assertThat(refusal("--fill")).contains("nodes.csv, line 4: 'Total' sums up the rows above it");

        write(NODE, JOBS + "map,1,1,0,0,\nreduce,1,1,0,0,\ntotal,1,1,0,0,\n");
        assertThat(placements()).endsWith("total,a,");
    }

    @Test
    void aFileThatCannotBeReadSaysWhy() throws IOException {
        write(NODE, "");
        assertThat(refusal("--fill")).contains("jobs.csv is empty");

        write(NODE, JOBS);
        assertThat(refusal("--fill")).contains("jobs.csv has no rows");

        write(NODE, NODE);
        assertThat(refusal("--fill")).contains("jobs.csv has no column name or num_gpu or gpu_milli");

        Files.writeString(folder.resolve("jobs.csv"), JOBS, UTF_16);
        assertThat(refusal("--fill")).contains("jobs.csv is not UTF-8");

        write(NODE + "a,1,1,0,\n", JOBS);
        assertThat(refusal("--fill")).contains("line 3: an earlier node is also named 'a'");
    }
}
