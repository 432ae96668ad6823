package io.tarn.cli.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.tarn.cli.CommandTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;

class InspectTest extends CommandTest {
    private static final String INSPECT = "agent inspect --kernel-log none --npu-smi none --nvidia-smi ./smi";
    private static final String REPORT = """
            echo '<nvidia_smi_log><gpu><uuid>GPU-a</uuid><product_name>Big</product_name>
              <fb_memory_usage><total>81920 MiB</total></fb_memory_usage>
              <utilization><gpu_util>N/A</gpu_util></utilization><temperature><gpu_temp>30 C</gpu_temp></temperature>
            </gpu></nvidia_smi_log>'""";

    @Test
    void jsonHasNumbersAsNumbersAndNothingThatIsUnknown() throws IOException {
        program(REPORT);

        JsonObject json =
                JsonParser.parseString(tarn(INSPECT + " -o json").out()).getAsJsonObject();

        assertThat(json.get("accelerators").toString())
                .isEqualTo("[{'index':0,'uuid':'GPU-a','model':'Big','vendor':'NVIDIA','memoryTotalBytes':85899345920,"
                        .concat("'temperatureCelsius':30,'healthy':true}]")
                        .replace('\'', '"'));
        assertThat(json.getAsJsonArray("faults")).isEmpty();
        assertThat(json.getAsJsonPrimitive("memoryBytes").isString()).isTrue();
        assertThat(json.keySet()).contains("hostName", "operatingSystem", "architecture", "cpuMillis");
    }

    @Test
    void aTableHasARowForEachDevice() throws IOException {
        program(REPORT);

        assertThat(tarn(INSPECT).out()).containsPattern("\n0 +Big +- +-/80Gi +30C +- +ok +GPU-a\n");
    }

    @Test
    void aProgramThatIsMissingFailsOrHangsGivesItsReason() throws IOException {
        assertThat(tarn(INSPECT).out()).contains("smi", "cannot be started");
        program("echo 'No driver.'; exit 9");
        assertThat(tarn(INSPECT + " -o json").out()).contains("\"accelerators\": []", "exit code 9: No driver.");
        program("exec sleep 600");
        assertThat(tarn(INSPECT + " --check-timeout 1s").out()).contains("did not end within 1 s");
    }

    @Test
    void listedDevicesAreShownAndAMistakeInOneIsNamed() {
        assertThat(tarn(INSPECT + " --accelerator card=4,model=310P3").out())
                .contains("NPU-4-0")
                .doesNotContain("Faults");
        Result refused = tarn(INSPECT + " --accelerator colour=red");
        assertThat(refused.exitCode()).isNotZero();
        assertThat(refused.err()).contains("'colour'");
    }

    private void program(String script) throws IOException {
        Files.setPosixFilePermissions(
                Files.writeString(folder.resolve("smi"), "#!/bin/sh\n" + script + "\n"),
                PosixFilePermissions.fromString("rwx------"));
    }
}
