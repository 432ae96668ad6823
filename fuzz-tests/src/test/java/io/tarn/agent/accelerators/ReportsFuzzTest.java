package io.tarn.agent.accelerators;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.fuzz.Damage;
import io.tarn.fuzz.Fuzzing;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ReportsFuzzTest extends Fuzzing {
    private static final String NPU = """
            +--------------------------------------------------------------------------+
            | npu-smi 1.2.3      Version: 1.2.3                                        |
            +--------------+--------------+--------------------------------------------+
            | NPU   Name   | Health       | Power(W)   Temp(C)   Hugepages-Usage(page) |
            | Chip  Device | Bus-Id       | AICore(%)  Memory-Usage(MB)  HBM-Usage(MB) |
            +==============+==============+============================================+
            | 0     X1     | OK           | 90.5       41        0 / 0                 |
            | 0     0      | 0000:01:00.0 | 7          0 / 0             300 / 6000    |
            +==============+==============+============================================+
            | 1     X1     | Alarm        | N/A        43        0 / 0                 |
            | 0     1      | 0000:02:00.0 | 0          0 / 0             N/A / 6000    |
            +==============+==============+============================================+
            | NPU   Chip   | Process id   | Process name                               |
            """;

    private static final String NVIDIA = """
            <?xml version="1.0" ?>
            <nvidia_smi_log><driver_version>1.2</driver_version>
            <gpu id="0:01:00.0"><uuid>GPU-1</uuid><product_name>X1</product_name><minor_number>0</minor_number>
            <fb_memory_usage><total>6000 MiB</total><used>300 MiB</used></fb_memory_usage>
            <utilization><gpu_util>7 %</gpu_util></utilization>
            <temperature><gpu_temp>41 C</gpu_temp><gpu_temp_tlimit>40 C</gpu_temp_tlimit></temperature>
            <ecc_errors><volatile><dram_correctable>2</dram_correctable></volatile></ecc_errors>
            <mig_devices><mig_device><index>0</index></mig_device></mig_devices>
            <processes><process_name>a<b</process_name></processes>
            </gpu></nvidia_smi_log>
            """;

    @Example
    void theSamplesAreReports() {
        assertThat(NpuReport.parse(NPU).orElseThrow().devices()).hasSize(2);
        assertThat(NvidiaReport.parse(NVIDIA).orElseThrow().devices()).hasSize(1);
    }

    @Example
    void aReportThatNestsWithoutEndIsNone() {
        assertThat(NvidiaReport.parse(NVIDIA.replace("GPU-1", "<a>".repeat(100_000) + "</a>".repeat(100_000))))
                .isEmpty();
    }

    @Property
    void npuSmiIsReadOrNotAndNeverFails(@ForAll("npu") String output) {
        NpuReport.parse(output).ifPresent(ReportsFuzzTest::check);
    }

    @Property
    void nvidiaSmiIsReadOrNotAndNeverFails(@ForAll("nvidia") String output) {
        NvidiaReport.parse(output).ifPresent(ReportsFuzzTest::check);
    }

    private static void check(Survey survey) {
        assertThat(survey.devices()).map(Survey.Device::reading).allSatisfy(reading -> {
            assertThat(reading.getMemoryTotalBytes()).isNotNegative();
            assertThat(reading.getMemoryUsedBytes()).isNotNegative();
            assertThat(reading.getEccCorrectedErrors()).isNotNegative();
            assertThat(reading.getUtilizationPercent()).isFinite();
        });
    }

    @Provide
    Arbitrary<String> npu() {
        return Damage.to(NPU);
    }

    @Provide
    Arbitrary<String> nvidia() {
        return Damage.to(NVIDIA);
    }
}
