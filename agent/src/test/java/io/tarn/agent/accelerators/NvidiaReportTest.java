package io.tarn.agent.accelerators;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tarn.agent.accelerators.Survey.Device;
import io.tarn.api.v1.AcceleratorReading;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NvidiaReportTest {
    @ParameterizedTest
    @CsvSource({
        "hadoop-nvidia-smi-output-missing-tags, 375.66, 1, '', ''",
        "hadoop-nvidia-smi-sample-output, 375.66, 2, Tesla P100-PCIE-12GB, GPU-28604e81",
        "nvidia-qx-gb200, 580.173.02, 4, NVIDIA GB200, GPU-00000000",
        "nvidia-qx-h100, 580.105.08, 8, NVIDIA H100 80GB HBM3, GPU-00000000",
        "nvidia-qx-l40s, 595.91.07, 1, NVIDIA L40S, GPU-00000000",
        "telegraf-a100-sxm4-v12, 535.54.03, 1, NVIDIA A100-SXM4-80GB, GPU-513536b6",
        "telegraf-dual_a5000-v13, 590.44.01, 2, NVIDIA RTX A5000, GPU-12345678",
        "telegraf-gtx-1070-ti, '', 1, GeForce GTX 1070 Ti, GPU-f9ba66fc",
        "telegraf-rtx-4000-sff-ada-v13, 595.84, 1, NVIDIA RTX 4000 SFF Ada Generation, GPU-37037c3f",
        "telegraf-tesla-t4, 515.105.01, 1, Tesla T4, GPU-d37e67a5"
    })
    void readsRealReports(String name, String driver, int count, String model, String uuidStart) throws IOException {
        Survey survey =
                NvidiaReport.parse(Reports.real("nvidia-smi/" + name + ".xml")).orElseThrow();

        assertThat(survey.driverVersion()).isEqualTo(driver);
        assertThat(survey.devices()).hasSize(count).noneMatch(Device::lost);
        assertThat(survey.devices().get(0).reading().getModel()).isEqualTo(model);
        assertThat(survey.devices().get(0).uuid()).startsWith(uuidStart);
    }

    @ParameterizedTest
    @CsvSource({
        "hadoop-nvidia-smi-output-missing-tags, , , , , , ",
        "hadoop-nvidia-smi-sample-output, 0, 11567, 33.4, 31, 80, 24.84",
        "nvidia-qx-gb200, 0, 189471, 0, 27, 92, 165.93",
        "nvidia-qx-h100, 0, 81559, 0, 29, 95, 68.57",
        "nvidia-qx-l40s, 0, 46068, 0, 29, 93, 65.64",
        "telegraf-a100-sxm4-v12, 1, 81920, , 27, 92, 67.03",
        "telegraf-dual_a5000-v13, 1, 24564, 0, 13, 98, 6.41",
        "telegraf-gtx-1070-ti, , 4096, 0, 39, , ",
        "telegraf-rtx-4000-sff-ada-v13, 0, 20475, 0, 38, 94, 8.81",
        "telegraf-tesla-t4, 0, 15360, 0, 40, 96, 26.78"
    })
    void readsTheFirstGpusValuesInRealReports(
            String name, Integer minor, Long mib, Double percent, Double celsius, Double shutdown, Double watts)
            throws IOException {
        List<AcceleratorReading> gpus = Reports.readings(
                NvidiaReport.parse(Reports.real("nvidia-smi/" + name + ".xml")).orElseThrow());
        AcceleratorReading gpu = gpus.get(0);

        assertThat(gpus).allMatch(AcceleratorReading::getHealthy);
        assertThat(gpu.hasMinorNumber() ? gpu.getMinorNumber() : null).isEqualTo(minor);
        assertThat(gpu.hasMemoryTotalBytes() ? gpu.getMemoryTotalBytes() >> 20 : null)
                .isEqualTo(mib);
        assertThat(gpu.hasUtilizationPercent() ? gpu.getUtilizationPercent() : null)
                .isEqualTo(percent);
        assertThat(gpu.hasTemperatureCelsius() ? gpu.getTemperatureCelsius() : null)
                .isEqualTo(celsius);
        assertThat(gpu.hasShutdownTemperatureCelsius() ? gpu.getShutdownTemperatureCelsius() : null)
                .isEqualTo(shutdown);
        assertThat(gpu.hasPowerWatts() ? gpu.getPowerWatts() : null).isEqualTo(watts);
    }

    @Test
    void keepsEveryGpuWhateverIsUnknownOrLost() {
        Survey survey = NvidiaReport.parse("""
                        A warning.
                        <nvidia_smi_log>
                          <gpu><uuid>N/A</uuid></gpu>
                          <gpu><uuid>b</uuid><temperature><gpu_temp>GPU is lost</gpu_temp></temperature></gpu>
                          <gpu><uuid>c</uuid><processes><process_name>GPU is lost <&</process_name>
                            <process_name></process_name>GPU is lost <</process_name>
                          </processes></gpu>
                        </nvidia_smi_log>
                        Another.
                        """).orElseThrow();

        assertThat(survey.devices())
                .extracting(Device::uuid, Device::lost)
                .containsExactly(tuple("", false), tuple("b", true), tuple("c", false));
    }

    @Test
    void loadsNothingThatADoctypeNames(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("version"), "1.0");

        assertThat(NvidiaReport.parse("<!DOCTYPE nvidia_smi_log [<!ENTITY v SYSTEM '" + file.toUri() + "'>]>"
                        + "<nvidia_smi_log><driver_version>&v;</driver_version></nvidia_smi_log>"))
                .isEmpty();
    }

    @Test
    void findsNoReportInPartOfOne() {
        assertThat(NvidiaReport.parse("<nvidia_smi_log><gpu>")).isEmpty();
        assertThat(NvidiaReport.parse("<nvidia_smi_log><gpu></nvidia_smi_log>")).isEmpty();
    }
}
