package io.tarn.agent.accelerators;

import static io.tarn.agent.accelerators.Reports.reading;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.AcceleratorReading;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NvidiaGpuTest {
    @Test
    void readsAnOlderSchema() {
        assertThat(read("""
                        <minor_number>3</minor_number>
                        <pci><pci_bus_id>0000:04:00.0</pci_bus_id></pci>
                        <bar1_memory_usage><total>256 MiB</total></bar1_memory_usage>
                        <fb_memory_usage><total>4 MiB</total><used>1 MiB</used><free>2 MiB</free></fb_memory_usage>
                        <utilization><gpu_util>33.4 %</gpu_util><memory_util>0 %</memory_util></utilization>
                        <ecc_errors>
                          <volatile>
                            <single_bit><l1_cache>2</l1_cache><total>2</total></single_bit>
                            <double_bit><l1_cache>1</l1_cache><l2_cache>2</l2_cache></double_bit>
                          </volatile>
                          <aggregate><single_bit><total>N/A</total></single_bit></aggregate>
                        </ecc_errors>
                        <retired_pages>
                          <double_bit_retirement><retired_count>5</retired_count></double_bit_retirement>
                          <pending_retirement>Yes</pending_retirement>
                        </retired_pages>
                        <temperature>
                          <gpu_temp>31 C</gpu_temp>
                          <gpu_temp_max_threshold>85 C</gpu_temp_max_threshold>
                          <gpu_temp_slow_threshold>82 C</gpu_temp_slow_threshold>
                        </temperature>
                        <power_readings><power_draw>24.84 W</power_draw><power_limit>250.00 W</power_limit></power_readings>
                        <max_clocks><sm_clock>1328 MHz</sm_clock></max_clocks>
                        <clocks><sm_clock>405 MHz</sm_clock><mem_clock>715 MHz</mem_clock></clocks>
                        """)).isEqualTo(reading("""
                        vendor: NVIDIA healthy: true minor_number: 3 pci_bus_id: '0000:04:00.0'
                        memory_total_bytes: 4194304 memory_used_bytes: 1048576 memory_free_bytes: 2097152
                        utilization_percent: 33.4 memory_utilization_percent: 0
                        ecc_corrected_errors: 2 ecc_uncorrected_errors: 3
                        remapped_rows_uncorrectable: 5 remapping_pending: true
                        temperature_celsius: 31 shutdown_temperature_celsius: 85 slowdown_temperature_celsius: 82
                        power_watts: 24.84 power_limit_watts: 250 sm_clock_mhz: 405 memory_clock_mhz: 715"""));
    }

    @Test
    void readsANewerSchemaWhoseThresholdsAreMargins() {
        assertThat(read("""
                        <mig_devices><mig_device>
                          <index>0</index><gpu_instance_id>3</gpu_instance_id>
                          <device_attributes><shared><multiprocessor_count>14</multiprocessor_count></shared></device_attributes>
                          <fb_memory_usage><total>2 MiB</total><used>1 MiB</used></fb_memory_usage>
                        </mig_device></mig_devices>
                        <gpu_recovery_action>None</gpu_recovery_action>
                        <ecc_errors>
                          <volatile>
                            <sram_correctable>1</sram_correctable><dram_correctable>2</dram_correctable>
                            <sram_uncorrectable_parity>0</sram_uncorrectable_parity>
                          </volatile>
                          <aggregate>
                            <sram_uncorrectable_secded>4</sram_uncorrectable_secded>
                            <dram_uncorrectable>5</dram_uncorrectable>
                          </aggregate>
                          <aggregate_uncorrectable_sram_sources><sram_l2>4</sram_l2></aggregate_uncorrectable_sram_sources>
                        </ecc_errors>
                        <remapped_rows>
                          <remapped_row_corr>1</remapped_row_corr><remapped_row_unc>2</remapped_row_unc>
                          <remapped_row_pending>No</remapped_row_pending><remapped_row_failure>No</remapped_row_failure>
                        </remapped_rows>
                        <temperature>
                          <gpu_temp>29 C</gpu_temp><gpu_temp_tlimit>58 C</gpu_temp_tlimit><memory_temp>37 C</memory_temp>
                          <gpu_temp_max_tlimit_threshold>-8 C</gpu_temp_max_tlimit_threshold>
                          <gpu_temp_slow_tlimit_threshold>-2 C</gpu_temp_slow_tlimit_threshold>
                          <gpu_temp_max_gpu_tlimit_threshold>0 C</gpu_temp_max_gpu_tlimit_threshold>
                        </temperature>
                        <module_power_readings><average_power_draw>467 W</average_power_draw></module_power_readings>
                        <gpu_power_readings>
                          <average_power_draw>N/A</average_power_draw><instant_power_draw>68 W</instant_power_draw>
                          <current_power_limit>700.00 W</current_power_limit>
                        </gpu_power_readings>
                        """)).isEqualTo(reading("""
                        vendor: NVIDIA healthy: true
                        mig_slices {
                          gpu_instance_id: 3 multiprocessors: 14 memory_total_bytes: 2097152 memory_used_bytes: 1048576
                        }
                        ecc_corrected_errors: 3 ecc_uncorrected_errors: 0 lifetime_ecc_uncorrected_errors: 9
                        remapped_rows_correctable: 1 remapped_rows_uncorrectable: 2
                        remapping_pending: false remapping_failed: false
                        temperature_celsius: 29 memory_temperature_celsius: 37 max_operating_temperature_celsius: 87
                        slowdown_temperature_celsius: 89 shutdown_temperature_celsius: 95
                        power_watts: 68 power_limit_watts: 700"""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"N/A", "[N/A]", "", "Unknown Error", "[Not Supported]", "Insufficient Permissions"})
    void whatIsUnknownIsAbsent(String unknown) {
        assertThat(read("""
                        <uuid>?</uuid><minor_number>?</minor_number><remapped_rows>?</remapped_rows>
                        <fb_memory_usage><total>?</total></fb_memory_usage>
                        <utilization><gpu_util>?</gpu_util></utilization>
                        <ecc_errors><volatile><dram_uncorrectable>?</dram_uncorrectable></volatile></ecc_errors>
                        <temperature><gpu_temp>?</gpu_temp></temperature>
                        """.replace("?", unknown))).isEqualTo(reading("vendor: NVIDIA healthy: true"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<remapped_rows><remapped_row_failure>Yes</remapped_row_failure></remapped_rows>",
                "<ecc_errors><unrepairable_memory>Yes</unrepairable_memory></ecc_errors>",
                "<gpu_reset_status><reset_required>Yes</reset_required></gpu_reset_status>",
                "<gpu_recovery_action>Reboot</gpu_recovery_action>",
                "<temperature><gpu_temp>[GPU requires reset]</gpu_temp></temperature>"
            })
    void oneThatItsDriverCondemnsIsUnhealthy(String part) {
        assertThat(read(part).getHealthy()).isFalse();
        assertThat(read(part).getProblem()).isNotEmpty();
    }

    private static AcceleratorReading read(String gpu) {
        return Reports.readings(NvidiaReport.parse("<nvidia_smi_log><gpu>" + gpu + "</gpu></nvidia_smi_log>")
                        .orElseThrow())
                .get(0);
    }
}
