package io.tarn.event.prometheus;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.TextFormat;
import com.google.protobuf.util.Timestamps;
import io.tarn.api.v1.NodeReading;
import io.tarn.api.v1.SeriesNames;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ExpositionTest {
    private static final String NODE = "project=\"lab\",pool=\"main\",node=\"n1\"";
    private static final String DEVICE = NODE + ",index=\"0\",uuid=\"GPU-a\"";
    private static final String HOLDER = ",job_id=\"j7\",run_id=\"j7-1\",user=\"ann\"";
    private static final NodeReading BUSY = node("""
            reading {
              time { seconds: 1800000000 }
              cpu_millis: 1500  cpu_total_millis: 8000  memory_used_bytes: 68719476737
              accelerators {
                index: 0  uuid: "GPU-a"  model: "Tesla T4"  vendor: NVIDIA  minor_number: 3  driver_version: "550.54"
                pci_bus_id: "00000000:3B:00.0"  utilization_percent: 75  memory_used_bytes: 2147483648
                temperature_celsius: 61  power_watts: 66.5  sm_clock_mhz: 1590  ecc_uncorrected_errors: 0
                last_xid: 13  healthy: true  run_ids: "j7-1"
                mig_slices { index: 1  memory_used_bytes: 5 }
              }
              runs { run_id: "j6-1"  job: "j6"  user: "bo" }
              runs { run_id: "j7-1"  job: "j7"  user: "ann"  cpu_millis: 250  so_far { memory_bytes { peak: 9 } } }
            }
            held { cpu_millis: 1000 }
            held { cpu_millis: 2000  memory_bytes: 1024  accelerator_millis: 500 }
            """);

    @Test
    void tarnsSeriesAreInBaseUnitsAndSayWhoHoldsWhat() {
        assertThat(samples(SeriesNames.TARN, BUSY))
                .allMatch(line -> line.startsWith("tarn_"))
                .contains(
                        "tarn_node_reading_timestamp_seconds{" + NODE + "} 1800000000",
                        "tarn_node_cpu_used_cores{" + NODE + "} 1.5",
                        "tarn_node_cpu_held_cores{" + NODE + "} 3",
                        "tarn_node_memory_used_bytes{" + NODE + "} 68719476737",
                        "tarn_node_accelerators_held{" + NODE + "} 0.5",
                        "tarn_accelerator_utilization_ratio{" + DEVICE + "} 0.75",
                        "tarn_accelerator_sm_clock_hertz{" + DEVICE + "} 1590000000",
                        "tarn_accelerator_ecc_uncorrected_errors_total{" + DEVICE + "} 0",
                        "tarn_accelerator_mig_memory_used_bytes{" + DEVICE + ",slice=\"1\"} 5",
                        "tarn_run_cpu_used_cores{" + NODE + HOLDER + "} 0.25",
                        "tarn_run_cpu_held_cores{" + NODE + HOLDER + "} 2",
                        "tarn_run_memory_peak_bytes{" + NODE + HOLDER + "} 9")
                .filteredOn(line -> line.startsWith("tarn_accelerator_holder_info"))
                .containsExactly("tarn_accelerator_holder_info{" + DEVICE + HOLDER + "} 1");
    }

    @Test
    void dcgmsSeriesAreInItsUnitsWithItsLabels() {
        String labels = "{gpu=\"0\",UUID=\"GPU-a\",pci_bus_id=\"00000000:3B:00.0\",device=\"nvidia0\","
                + "modelName=\"Tesla T4\",Hostname=\"n1\",hostname=\"n1\",DCGM_FI_DRIVER_VERSION=\"550.54\","
                + "project=\"lab\",pool=\"main\"} ";

        assertThat(samples(SeriesNames.DCGM, BUSY))
                .containsExactlyInAnyOrder(
                        "DCGM_FI_DEV_GPU_UTIL" + labels + "75",
                        "DCGM_FI_DEV_FB_USED" + labels + "2048",
                        "DCGM_FI_DEV_GPU_TEMP" + labels + "61",
                        "DCGM_FI_DEV_POWER_USAGE" + labels + "66.5",
                        "DCGM_FI_DEV_SM_CLOCK" + labels + "1590",
                        "DCGM_FI_DEV_ECC_DBE_VOL_TOTAL" + labels + "0",
                        "DCGM_FI_DEV_XID_ERRORS" + labels + "13");
    }

    @Test
    void whatIsUnknownHasNoSample() {
        NodeReading blank = node("reading { accelerators { power_watts: nan } runs { run_id: \"r\" } }");

        assertThat(samples(SeriesNames.SERIES_NAMES_UNSPECIFIED, blank))
                .map(line -> line.substring(0, line.indexOf('{')))
                .containsExactly(
                        "tarn_node_reading_timestamp_seconds",
                        "tarn_node_cpu_held_cores",
                        "tarn_node_memory_held_bytes",
                        "tarn_node_accelerators_held",
                        "tarn_node_runs",
                        "tarn_accelerator_info");
    }

    @Test
    void textCannotLeaveItsLabel() {
        NodeReading.Builder node = BUSY.toBuilder().setSimulated(true);
        node.getReadingBuilder().getRunsBuilder(1).setUser("zoë\\\"} 1\nup{a=\"");

        assertThat(samples(SeriesNames.TARN, node.build()))
                .allMatch(line -> line.startsWith("tarn_") && line.contains("simulated=\"true\""))
                .anyMatch(line -> line.endsWith(",user=\"zoë\\\\\\\"} 1\\nup{a=\\\"\"} 0.25"));
    }

    @Test
    void ofTwoNodesOfOneNameOnlyTheLaterIsGiven() {
        NodeReading.Builder later = BUSY.toBuilder();
        later.getReadingBuilder().setTime(Timestamps.fromSeconds(1800000015)).setCpuMillis(4000);

        assertThat(samples(SeriesNames.TARN, BUSY, later.build(), BUSY))
                .filteredOn(line -> line.startsWith("tarn_node_cpu_used_cores"))
                .containsExactly("tarn_node_cpu_used_cores{" + NODE + "} 4");
    }

    @Test
    void aLargeFleetComesInSmallPiecesWithEachFamilyWholeAndDeclaredOnce() {
        List<NodeReading> fleet = IntStream.range(0, 1_200)
                .mapToObj(number -> BUSY.toBuilder().setNode("n" + number).build())
                .toList();

        List<String> declared = new ArrayList<>();
        int devices = 0;
        for (Supplier<String> piece : Exposition.of(fleet, SeriesNames.SERIES_NAMES_UNSPECIFIED)) {
            String text = piece.get();
            assertThat(text).endsWith("\n");
            assertThat(text.lines().count()).isLessThanOrEqualTo(Group.SAMPLES_A_PIECE + 2);
            for (String line : text.lines().toList()) {
                if (line.startsWith("# TYPE ")) {
                    declared.add(line.split(" ", -1)[2]);
                } else if (!line.startsWith("#")) {
                    assertThat(line).startsWith(declared.get(declared.size() - 1) + "{");
                    devices += line.startsWith("DCGM_FI_DEV_GPU_UTIL") ? 1 : 0;
                }
            }
        }
        assertThat(declared).doesNotHaveDuplicates();
        assertThat(devices).isEqualTo(1_200);
    }

    private static List<String> samples(SeriesNames names, NodeReading... nodes) {
        return Exposition.of(List.of(nodes), names).stream()
                .map(Supplier::get)
                .collect(joining())
                .lines()
                .filter(line -> !line.startsWith("#"))
                .toList();
    }

    private static NodeReading node(String text) {
        try {
            return TextFormat.parse("project: 'lab' pool: 'main' node: 'n1' " + text, NodeReading.class);
        } catch (TextFormat.ParseException e) {
            throw new AssertionError(e);
        }
    }
}
