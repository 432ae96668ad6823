package io.tarn.cli.jobfiles;

import static io.tarn.cli.jobfiles.Scripts.dependencies;
import static io.tarn.cli.jobfiles.Scripts.parse;
import static io.tarn.cli.jobfiles.Scripts.pbs;
import static io.tarn.cli.jobfiles.Scripts.size;
import static io.tarn.cli.jobfiles.Scripts.warnings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.api.v1.BatchSystem;
import io.tarn.api.v1.SubmitJobRequest;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PbsScriptTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -l select=1:ncpus=16:ngpus=2:mem=64gb,walltime=15:00:00 | 1 16 64Gi 2
            -l nodes=1:ppn=12:gpus=1                                | 1 12 - 1
            -lselect=ncpus=4:mem=200Gb:ngpus=1:gpu_type=A100        | 1 4 200Gi 1 A100
            -l select=4                                             | 4 - - -
            -l select=2:ncpus=8:mem=64000mb                         | 2 8 64000Mi -
            -l select=2:mpiprocs=4:ompthreads=3                     | 2 12 - -
            -l select=4:ncpus=2:mem=1gb ; -l place=pack             | 1 8 4Gi -
            -l select=1:ncpus=12:mem=1000m,place=free               | 1 12 1000Mi -
            -l nodes=4:ppn=2 ; -l mem=16GB                          | 4 2 4Gi -
            -l pmem=2gb ; -l nodes=2:ppn=8                          | 2 8 16Gi -
            -l nodes=1:ppn=8,mem=4gb -j oe -l walltime=18:00:00     | 1 8 4Gi -
            -l nodes=1:ppn=40 #1 of node requested; it's 20         | 1 40 - -
            -l nodes=1:ppn=4, mem=8gb                               | 1 4 8Gi -
            -l nodes=a:ppn=2+b:ppn=2                                | 2 2 - -
            -l ncpus=48,ngpus=4,mem=380GB                           | 1 48 380Gi 4
            -l ncpus=4:mem=8gb                                      | 1 4 8Gi -
            -l mem=2097152                                          | 1 - 2Mi -
            -l mem=4096kb                                           | 1 - 4Mi -
            -l mem=1mw                                              | 1 - 8Mi -
            """)
    void sizesOfEachNode(String directives, String expected) {
        JobFile file = pbs(directives);

        assertThat(size(file)).isEqualTo(expected);
        assertThat(file.warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"90,90", "30:15,1815", "15:00:00,54000", "168:0:00,604800", "2:01:00:00,176400", "0:0:5.5,5"})
    void times(String time, long seconds) {
        assertThat(pbs("-l walltime=" + time).request().getTimeLimit().getSeconds())
                .isEqualTo(seconds);
    }

    @Test
    void theOtherOptions() {
        JobFile file = pbs("-N fold ; -q gpu@server.example.org ; -J 1-10:3 ; -W max_run_subjobs=2 ; -h -r n -p -5"
                + " ; -W depend=afterok:a1.server:b2[],afternotok:c3[4] ; -v HERE,LIST=\"1,2\" ; -d /data"
                + " ; -l select=1:host=n1,place=scatter:excl");

        SubmitJobRequest request = file.request();
        assertThat(request.getName()).isEqualTo("fold");
        assertThat(file.queues()).containsExactly("gpu");
        assertThat(request.getArray().getIndexes()).isEqualTo("1-10:3");
        assertThat(request.getArray().getMaxRunning()).isEqualTo(2);
        assertThat(request.getHold()).isTrue();
        assertThat(request.hasMaxRequeues()).isTrue();
        assertThat(request.getPriority()).isEqualTo(-5);
        assertThat(dependencies(file)).containsExactly("SUCCESS a1", "SUCCESS b2", "FAILURE c3_4");
        assertThat(request.getEnvironmentMap()).containsEntry("HERE", "there").containsEntry("LIST", "1,2");
        assertThat(request.getWorkdir()).isEqualTo("/data");
        assertThat(request.getAskedNodesList()).containsExactly("n1");
        assertThat(request.getExclusive()).isTrue();
        assertThat(request.getBatchSystem()).isEqualTo(BatchSystem.PBS);
        assertThat(file.warnings()).isEmpty();
    }

    @Test
    void torquesArrayHasItsLimitAfterAPercentSign() {
        assertThat(pbs("-t 0-99%5").request().getArray().getMaxRunning()).isEqualTo(5);
    }

    @Test
    void aChunkHasOneProcessAndAThreadForEachCpuUnlessItSaysOtherwise() {
        assertThat(pbs("-l select=2:ncpus=8").request().getEnvironmentMap())
                .isEqualTo(Map.of("PBS_NUM_PPN", "1", "OMP_NUM_THREADS", "8", "PBS_O_HOST", "login1"));
        assertThat(pbs("-l select=2:ncpus=8:mpiprocs=4:ompthreads=2").request().getEnvironmentMap())
                .isEqualTo(Map.of("PBS_NUM_PPN", "4", "OMP_NUM_THREADS", "2", "PBS_O_HOST", "login1"));
        assertThat(pbs("-l nodes=2:ppn=8").request().getEnvironmentMap()).containsOnlyKeys("PBS_O_HOST");
    }

    @Test
    void linesMayBeIndentedAndContinuedAndTheShellNamed() {
        JobFile file = parse("job", "  #PBS -l select=1:ncpus=2:\\\nmem=1gb\n#PBS -S /bin/zsh\nhostname\n");

        assertThat(size(file)).isEqualTo("1 2 1Gi -");
        assertThat(file.request().getScript()).startsWith("#!/bin/zsh\n");
    }

    @Test
    void aWarningHasTheFilesLineThoughAShellIsPutBeforeIt() {
        assertThat(warnings(parse("job", "#PBS -S /bin/zsh -l nodes=2\nmpiexec ./solve\n")))
                .singleElement()
                .asString()
                .startsWith("2: mpiexec");
    }

    @Test
    void aScriptForBothSystemsIsSlurms() {
        JobFile file = parse("job.sh", "#!/bin/sh\n#PBS -l ncpus=2\n#SBATCH -c 3\nhostname\n");

        assertThat(size(file)).isEqualTo("1 3 - -");
        assertThat(warnings(file)).containsExactly("2: The #PBS lines are ignored, as the script has #SBATCH lines.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -m abe                                | -m has no equivalent
            -M ada@example.org                    | -M has no equivalent
            -o logs/${PBS_JOBNAME}.log            | tarn job logs
            -V                                    | -V has no equivalent
            -W group_list=lab                     | -W group_list has no equivalent
            -l filesystems=home:flare             | -l filesystems has no equivalent
            -l select=1:scratch_ssd=420gb         | -l scratch_ssd has no equivalent
            -l nodes=1:ppn=1:gpus=1:titan         | 'titan'
            -l select=1:ncpus=2+3:ncpus=8         | every node gets the largest
            -l mem=4000                           | means bytes
            -W depend=before:a                    | -W depend=before has no equivalent
            """)
    void whatIsNotHonouredIsNamed(String directive, String warning) {
        assertThat(warnings(pbs("-N fit ; " + directive)))
                .singleElement()
                .asString()
                .startsWith("3: ")
                .contains(warning);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -l walltime=1-00:00:00                | -l walltime must be
            -l walltime=999999999:00:00           | -l walltime must be a time that a job can have
            -l select=1:ncpus=many                | -l ncpus must be a whole number
            -l select={select}                    | -l select must be a whole number
            -l select=1:ncpus=2:walltime=1:00:00  | put a comma before it
            -l mem=64 gb                          | 'gb' is not an option
            -l                                    | -l needs a value
            -v 1A=b                               | NAME=VALUE
            """)
    void aMistakeIsRefusedAtItsLine(String directive, String message) {
        assertThatThrownBy(() -> pbs("-N fit ; " + directive))
                .isInstanceOfSatisfying(
                        InvalidJobFile.class,
                        invalid -> assertThat(invalid.line()).isEqualTo(3))
                .hasMessageContaining(message);
    }
}
