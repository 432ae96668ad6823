package io.tarn.system.harness;

import static io.tarn.kit.testing.Patience.until;

import io.tarn.kit.testing.TestServers;
import java.util.Map;

/** A real agent whose nvidia-smi is a script that reports one GPU, alone in a pool of a new project. */
public final class GpuMachine implements AutoCloseable {
    private static final String NVIDIA_SMI = """
            #!/bin/sh
            echo '<nvidia_smi_log><driver_version>550.54</driver_version>
              <gpu id="00000000:3B:00.0">
                <product_name>Tesla T4</product_name><uuid>GPU-%s</uuid><minor_number>2</minor_number>
                <fb_memory_usage><total>15360 MiB</total><used>2048 MiB</used><free>13312 MiB</free></fb_memory_usage>
                <utilization><gpu_util>75 %%</gpu_util><memory_util>N/A</memory_util></utilization>
                <ecc_errors><volatile>
                  <sram_correctable>0</sram_correctable><sram_uncorrectable>0</sram_uncorrectable>
                  <dram_correctable>3</dram_correctable><dram_uncorrectable>%d</dram_uncorrectable>
                </volatile></ecc_errors>
                <temperature><gpu_temp>61 C</gpu_temp><gpu_temp_slow_threshold>93 C</gpu_temp_slow_threshold></temperature>
                <gpu_power_readings><power_draw>66.50 W</power_draw></gpu_power_readings>
                <clocks><sm_clock>1590 MHz</sm_clock></clocks>
              </gpu>
            </nvidia_smi_log>'
            """;

    /** Of the machine, its flavor, the pool and the project. */
    public final String name = TestServers.uniqueName("gpu");

    public final PoolClient pool;

    private final Installation tarn;
    private final String program;
    private final Command agent;

    public GpuMachine(Installation tarn) {
        this.tarn = tarn;
        this.pool = new PoolClient(tarn.admin(), name, name);
        this.program = tarn.folder.resolve(name + "-smi").toString();
        reportUncorrectableErrors(0);
        this.agent = tarn.agent(
                "--name=" + name,
                "--flavor=" + name,
                "--cpus=4",
                "--nvidia-smi=" + program,
                "--kernel-log=none",
                "--check-interval=1s",
                "--fault-time=8s");
    }

    public void rent() {
        pool.rest().post("/v1/projects", Map.of("name", name)).ok();
        until(() -> pool.rest().get("/v1/flavors/" + name).status(), status -> status == 200);
        pool.create(name, 1);
    }

    public void reportUncorrectableErrors(int count) {
        tarn.shell(
                "printf %s \"$2\" > \"$1.new\" && chmod +x \"$1.new\" && mv \"$1.new\" \"$1\"",
                program, NVIDIA_SMI.formatted(name, count));
    }

    @Override
    public void close() {
        try {
            pool.delete();
        } finally {
            agent.close();
        }
    }
}
