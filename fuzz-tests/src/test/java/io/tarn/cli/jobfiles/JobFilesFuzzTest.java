package io.tarn.cli.jobfiles;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.Durations;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.contracts.Quantities;
import io.tarn.fuzz.Damage;
import io.tarn.fuzz.Fuzzing;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class JobFilesFuzzTest extends Fuzzing {
    private static final Submitter SUBMITTER = new Submitter(
            Map.of("HERE", "there"),
            Path.of("/home/ada"),
            "login1",
            OptionalInt.empty(),
            OptionalInt.empty(),
            OptionalInt.empty(),
            Optional.empty());

    @Property
    void aSlurmScriptGivesAJob(@ForAll("slurm") String text) {
        read("job.sbatch", text);
    }

    @Property
    void aPbsScriptGivesAJob(@ForAll("pbs") String text) {
        read("job.pbs", text);
    }

    @Property
    void aYamlFileGivesAJob(@ForAll("yaml") String text) {
        read("job.yaml", text);
    }

    @Property
    void aJsonFileGivesAJob(@ForAll("json") String text) {
        read("job.json", text);
    }

    private static void read(String name, String text) {
        unlessRefused(InvalidJobFile.class, () -> JobFiles.parse(name, text, SUBMITTER))
                .ifPresent(file -> {
                    SubmitJobRequest job = file.request();
                    assertThat(job.getNodeCount()).isNotNegative();
                    assertThat(Quantities.parseMillis(
                                    "cpu", "0" + job.getResources().getCpu()))
                            .isNotNegative();
                    assertThat(Quantities.parseBytes(
                                    "memory", "0" + job.getResources().getMemory()))
                            .isNotNegative();
                    assertThat(Durations.isValid(job.getTimeLimit())).isTrue();
                });
    }

    @Provide
    Arbitrary<String> slurm() {
        return Damage.to(
                "#SBATCH -N 2-4 -n 8 --ntasks-per-node=4 -c2 --mem-per-cpu=8000M\ntrue",
                "#SBATCH --gres=gpu:a100:2,tmp:1G --cpus-per-gpu=3 --mem-per-gpu=2G\ntrue",
                "#SBATCH --gpus=4 --gpus-per-task=1 --ntasks=4 --mem=1T --exclusive\ntrue",
                "#SBATCH -J \"my job\" -p gpu --time=3-00:00:00 --nice=5 -H # why\ntrue",
                "#SBATCH -a 0-15:4,20%2 -d afterok:a:b,afterany:c_1 -w n[01-03,7],x\ntrue",
                "#!/bin/sh\n#SBATCH --export=ALL,HERE,A='b,c' -D runs -o %j.out -t 10:30\nsrun true");
    }

    @Provide
    Arbitrary<String> pbs() {
        return Damage.to(
                "#PBS -N fold -q gpu@server -hV -r n -p -5 -S /bin/sh -d runs\ntrue",
                "#PBS -l nodes=a:ppn=12:gpus=1:fast+2:ppn=2,pmem=1mw\ntrue",
                "#PBS -l select=2:ncpus=16:ngpus=2:mem=64gb:mpiprocs=2+1:host=n1,\\\nwalltime=15:00:00\ntrue",
                "#PBS -l place=pack:excl -l ncpus=4:mem=8gb\ntrue",
                "#PBS -J 1-10:3 -W depend=afterok:a.server:b[],afterany:c[4] -v HERE,A=\"1,2\"\ntrue");
    }

    @Provide
    Arbitrary<String> yaml() {
        return Damage.to(
                "name: &a fit\ncommand: [python, \"train.py\", *a]\ntimeLimit: 1h30m\narray: 0-9%2\n",
                "script: |\n  true\nresources:\n  cpu: 500m\n  memory: 1.5Gi\n  gpu: 1\n  gpuModels:\n    - 'a100'\n",
                "command: !!str true\nenvironment: {SEED: 7}\ndependencies: [a, {job: b, after: any}]\n");
    }

    @Provide
    Arbitrary<String> json() {
        return Damage.to(
                "{\"command\": [\"echo\", \"\\u00e9\\n\"], \"resources\": {\"cpu\": 2, \"gpu\": \"0.5\"}, \"nodeCount\": 2}",
                "{\"script\": \"true\", \"hold\": true, \"priority\": -1, \"queue\": null, \"array\": {\"indexes\": \"1,3\"}}");
    }
}
