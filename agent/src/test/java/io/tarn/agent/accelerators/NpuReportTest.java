package io.tarn.agent.accelerators;

import static io.tarn.agent.accelerators.Reports.reading;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tarn.api.v1.AcceleratorReading;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NpuReportTest {
    private static final String TWO_CHIPS_A_CARD = """
            | npu-smi 25.2.1     Version: 25.2.1.b2                                            |
            +-----------------+--------------+-------------------------------------------------+
            | NPU   Name      | Health       | Power(W)   Temp(C)         Hugepages-Usage(page)|
            | Chip  Phy-ID    | Bus-Id       | AICore(%)  Memory-Usage(MB)  HBM-Usage(MB)      |
            +=================+==============+=================================================+
            | 2     Ascend910 | OK           | 170.5      36                0    / 0           |
            | 0     4         | 0000:95:00.0 | 7          1    / 2          40000/ 65536       |
            +----------------------------------------------------------------------------------+
            | 2     Ascend910 | Warning      | -          37                0    / 0           |
            | 1     5         | 0000:97:00.0 | 0          1    / 2          0    / 65536       |
            +=================+==============+=================================================+
            +-----------------+--------------+-------------------------------------------------+
            | NPU     Chip    | Process id   | Process name             | Process memory(MB)   |
            +=================+==============+=================================================+
            | 7       0       | 55115        | Health                   | 30784                |
            | No running processes found in NPU 2                                              |
            """;

    @ParameterizedTest
    @CsvSource({
        "310-four-chips-v21.0.4, 21.0.4.B030, 4, NPU-6-3, 6, 310, 0000:8C:00.0, 12.8, 65, 2867, 8192",
        "310p3-2cards-v25.5.1, 25.5.1, 2, NPU-5-0, 1, 310P3, 0000:85:00.0, , 40, 1849, 21525",
        "910a-eight-cards-v22.0.3, 22.0.3.1, 8, NPU-7-0, 7, 910A, 0000:3D:00.0, 191.4, 40, 0, 32768",
        "910prob-process-v23.0.rc1, 23.0.rc1, 1, NPU-0-0, 0, 910ProB, 0000:C1:00.0, 78.4, 33, 30711, 32768"
    })
    void readsTheLastChipOfRealReports(
            String name,
            String driver,
            int count,
            String uuid,
            int logicalId,
            String model,
            String bus,
            Double watts,
            double celsius,
            long usedMib,
            long totalMib)
            throws IOException {
        List<AcceleratorReading> chips = read(Reports.real("npu-smi/" + name + ".txt"));
        AcceleratorReading last = chips.get(count - 1);

        assertThat(chips).hasSize(count).allMatch(AcceleratorReading::getHealthy);
        assertThat(List.of(last.getDriverVersion(), last.getUuid(), last.getModel(), last.getPciBusId()))
                .containsExactly(driver, uuid, model, bus);
        assertThat(last.getLogicalId()).isEqualTo(logicalId);
        assertThat(last.hasPowerWatts() ? last.getPowerWatts() : null).isEqualTo(watts);
        assertThat(last.getTemperatureCelsius()).isEqualTo(celsius);
        assertThat(List.of(last.getMemoryUsedBytes(), last.getMemoryTotalBytes()))
                .containsExactly(usedMib << 20, totalMib << 20);
    }

    @Test
    void eachChipIsADeviceWhoseMemoryIsItsHbmAndWhoseLogicalIdIsNotItsPhysicalOne() {
        String both = "vendor: ASCEND model: 'Ascend910' driver_version: '25.2.1.b2' card: 2"
                + " memory_total_bytes: 68719476736 ";

        assertThat(read(TWO_CHIPS_A_CARD)).containsExactly(reading(both + """
                                uuid: 'NPU-2-0' chip: 0 logical_id: 0 pci_bus_id: '0000:95:00.0' healthy: true
                                power_watts: 170.5 temperature_celsius: 36 utilization_percent: 7
                                memory_used_bytes: 41943040000 memory_free_bytes: 26776436736"""), reading(both + """
                                uuid: 'NPU-2-1' chip: 1 logical_id: 1 pci_bus_id: '0000:97:00.0' healthy: false
                                problem: 'npu-smi gives its health as Warning.'
                                temperature_celsius: 37 utilization_percent: 0
                                memory_used_bytes: 0 memory_free_bytes: 68719476736"""));
    }

    @Test
    void columnsAreFoundByTheirHeadingsWhereverTheyAre() {
        assertThat(read("""
                        | NPU ID | Health | Name        | Temp(C)   Fan(RPM)  Power(W)  |
                        |        | Bus-Id |             | HBM-Usage(GB)    NPU Util(%)  |
                        +========+========+=============+===============================+
                        | 3      | OK     | Ascend 950X | 56        900       203.3     |
                        |        | NA     |             | 1 / 4            99           |
                        """)).containsExactly(reading("""
                        vendor: ASCEND uuid: 'NPU-3-0' card: 3 logical_id: 0 model: 'Ascend 950X' healthy: true
                        temperature_celsius: 56 power_watts: 203.3 utilization_percent: 99
                        memory_used_bytes: 1073741824 memory_free_bytes: 3221225472 memory_total_bytes: 4294967296"""));
    }

    @Test
    void theDeviceColumnIsTheLogicalId() {
        assertThat(read("""
                        | NPU     Name   | Health |
                        | Chip    Device | Bus-Id |
                        | 32896   310P3  | OK     |
                        | 0       2      | NA     |
                        | 32896   310P3  | OK     |
                        | 1       3      | NA     |
                        """))
                .extracting(AcceleratorReading::getUuid, AcceleratorReading::getLogicalId)
                .containsExactly(tuple("NPU-32896-0", 2), tuple("NPU-32896-1", 3));
    }

    @Test
    void whatIsBlankOrUnknownIsAbsentAndDropsNoDevice() {
        assertThat(read("""
                        | NPU   Name | Health | Power(W)    Temp(C)           Hugepages-Usage(page)|
                        | Chip       | Bus-Id | AICore(%)   Memory-Usage(MB)  HBM-Usage(MB)        |
                        +============+========+====================================================+
                        | 0     NA   | NA     |             41                0    / 0             |
                        | 0          | NA     | N/A         5    / 10         N/A / N/A            |
                        +============+========+====================================================+
                        | 1          |        | NA          -                 NA                   |
                        +============+========+====================================================+
                        | 2          |        |                                                    |
                        | 0          |        | -           5    / 10         0    / 0             |
                        """))
                .containsExactly(
                        reading("vendor: ASCEND uuid: 'NPU-0-0' card: 0 chip: 0 logical_id: 0 temperature_celsius: 41"),
                        reading("vendor: ASCEND uuid: 'NPU-1-0' card: 1 logical_id: 1"),
                        reading("vendor: ASCEND uuid: 'NPU-2-0' card: 2 chip: 0 logical_id: 2"));
    }

    @Test
    void findsNoReportInOtherWords() {
        assertThat(NpuReport.parse("dcmi module initialize failed. ret is -8005"))
                .isEmpty();
    }

    @Test
    void aDamagedReportGivesNoDeviceThatCannotBeNamed() {
        Random random = new Random(1);
        for (int attempt = 0; attempt < 500; attempt++) {
            StringBuilder text = new StringBuilder(TWO_CHIPS_A_CARD);
            for (int change = 0; change < 20; change++) {
                text.setCharAt(random.nextInt(text.length()), " |/()9-\n".charAt(random.nextInt(8)));
            }
            assertThat(NpuReport.parse(text.toString()).orElse(Survey.NOTHING).devices())
                    .allMatch(device -> device.uuid().matches("NPU-\\d+-\\d+"));
        }
    }

    private static List<AcceleratorReading> read(String output) {
        return Reports.readings(NpuReport.parse(output).orElseThrow());
    }
}
