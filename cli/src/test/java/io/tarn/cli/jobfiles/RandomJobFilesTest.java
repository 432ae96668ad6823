package io.tarn.cli.jobfiles;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.JobResources;
import io.tarn.contracts.Quantities;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damages good files at random. {@code -Dfiles=1000000 -Dseed=2} tries more of them. */
class RandomJobFilesTest {
    private static final int FILES = Integer.getInteger("files", 5000);
    private static final long SEED = Long.getLong("seed", 1);

    private static final Map<String, String> SAMPLES = Map.of(
            "job.sbatch", """
            #!/bin/bash
            #SBATCH -J "my job" -p gpu,cpu -HO # a comment
            #SBATCH --nodes=2-4 -n 8 --ntasks-per-node=4 -c2 --mincpus 2
            #SBATCH --gres=gpu:a100:2,tmp:1G --gpus=4 --gpus-per-task=1 --ntasks-per-gpu=2 --cpus-per-gpu=3
            #SBATCH --mem-per-cpu=8000M --time=3-00:00:00 --nice=5
            #SBATCH -a 0-15:4,20%2 -d afterok:a:b,singleton -w n[01-03,7],x -D runs
            #SBATCH --export=ALL,HERE,A='b,c' -o %j.out
            srun python train.py
            """,
            "job.pbs", """
            #!/bin/bash
            #PBS -N fold -q gpu@server -hV -r n -p -5 -S /bin/sh -d runs
            #PBS -l nodes=a:ppn=12:gpus=1:fast+2:ppn=2,pmem=1mw
            #PBS -l select=2:ncpus=16:ngpus=2:mem=64gb:mpiprocs=2:ompthreads=4+1:host=n1,\\
            walltime=15:00:00
            #PBS -l place=pack:excl -l ncpus=4:mem=8gb
            #PBS -J 1-10:3 -W depend=afterok:a.server:b[],afterany:c[4],max_run_subjobs=2 -v HERE,A="1,2"
            mpirun ./solve
            """,
            "job.yaml", """
            name: &name fit
            command: [python, "train.py", *name]
            resources:
              cpu: 500m
              memory: 1.5Gi
              gpuModels:
                - 'a100'
            timeLimit: 1h30m
            environment: {SEED: 7}
            dependencies: [a, {job: b, after: any}]
            array: 0-9%2
            script: |
              echo "$@"
            """,
            "job.json", """
            {"command": ["echo", "\\u00e9\\n"], "resources": {"cpu": 2, "gpu": "0.5"}, "nodeCount": 2,
             "hold": true, "priority": -1, "type": "TRAINING", "queue": null, "maxRequeues": 0,
             "array": {"indexes": "1,3", "maxRunning": 1}}
            """);

    private static final List<String> PIECES = Stream.concat(
                    " \t\n\r\"'\\#=:,+-%[]{}@$?!&*|>/.019\u0000\u0085\u00a0\u2028\ufeff\u2013\u0663"
                            .chars()
                            .mapToObj(Character::toString),
                    Stream.of(
                            "😀",
                            "--",
                            "''",
                            "\\\n",
                            "\\U",
                            "\\x",
                            "1000000",
                            "999999999",
                            "9".repeat(19),
                            "---\n",
                            "%YAML 9.9\n"))
            .toList();

    @ParameterizedTest
    @ValueSource(strings = {"job.sbatch", "job.pbs", "job.yaml", "job.json"})
    void aFileGivesAJobOrAMessageWithItsLine(String name) {
        Random random = new Random(SEED);
        int read = 0;
        for (int file = 0; file < FILES; file++) {
            String text = damaged(SAMPLES.get(name), random);
            try {
                read += isRead(name, text) ? 1 : 0;
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("File " + file + " of seed " + SEED + ":\n" + text, e);
            }
        }
        assertThat(read).as("files that were read").isBetween(FILES / 50, FILES - FILES / 50);
    }

    private static boolean isRead(String name, String text) {
        int lines = text.split("[\n\r]", -1).length;
        JobFile file;
        try {
            file = Scripts.parse(name, text);
        } catch (InvalidJobFile invalid) {
            assertThat(invalid.line()).isBetween(1, lines);
            assertThat(invalid.getMessage()).endsWith(".").doesNotContain("Exception", "java.");
            return false;
        }
        file.warnings().forEach(warning -> assertThat(warning.line()).isBetween(1, lines));
        JobResources resources = file.request().getResources();
        assertThat(file.request().getNodeCount()).isNotNegative();
        assertThat(Quantities.parseMillis("cpu", "0" + resources.getCpu())).isNotNegative();
        assertThat(Quantities.parseMillis("gpu", "0" + resources.getGpu())).isNotNegative();
        assertThat(resources.getMemory()).matches("(\\d+([KMGTP]i)?)?");
        return true;
    }

    private static String damaged(String sample, Random random) {
        StringBuilder text = new StringBuilder(sample);
        for (int changes = 1 + random.nextInt(4); changes > 0; changes--) {
            int start = random.nextInt(text.length() + 1);
            int end = Math.min(text.length(), start + random.nextInt(random.nextBoolean() ? 3 : 30));
            int from = random.nextInt(sample.length() - 12);
            String piece = switch (random.nextInt(4)) {
                case 0 -> "";
                case 1 -> sample.substring(from, from + random.nextInt(12));
                default -> PIECES.get(random.nextInt(PIECES.size()));
            };
            text.replace(start, end, piece);
        }
        // A file's bytes never decode to half of a surrogate pair.
        return new String(text.toString().getBytes(UTF_8), UTF_8);
    }
}
