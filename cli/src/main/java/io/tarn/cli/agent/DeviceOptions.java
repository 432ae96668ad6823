package io.tarn.cli.agent;

import io.tarn.agent.accelerators.AcceleratorOptions;
import io.tarn.agent.accelerators.ListedDevices;
import io.tarn.cli.Shell;
import io.tarn.cli.options.Converters;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options with which accelerators are found. */
final class DeviceOptions {
    @Option(
            names = "--nvidia-smi",
            paramLabel = "PROGRAM",
            description = "Finds the GPUs; by default the one on the PATH, if any. With 'none', no GPU is offered.")
    private @Nullable String nvidiaSmi;

    @Option(
            names = "--npu-smi",
            paramLabel = "PROGRAM",
            description = "Finds the NPUs; by default the one on the PATH, if any. With 'none', no NPU is offered.")
    private @Nullable String npuSmi;

    @Option(
            names = "--accelerator",
            paramLabel = "KEY=VALUE,...",
            description = "Lists a device, as uuid=U,model=M or card=N,chip=N,model=M, and turns discovery off:"
                    + " neither program is run. Repeat it for several.")
    private List<String> listed = new ArrayList<>();

    @Option(
            names = "--kernel-log",
            paramLabel = "FILE",
            description = "Where GPUs' Xid errors are read (default /dev/kmsg), or 'none'.")
    private @Nullable String kernelLog;

    @Option(
            names = "--fault-time",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "How long an Xid or an uncorrectable ECC error is a fault (default 1h).")
    private Duration faultTime = AcceleratorOptions.DEFAULT.faultTime();

    AcceleratorOptions read(Shell shell) {
        return new AcceleratorOptions(
                nvidiaSmi == null ? null : CheckOptions.located(shell, nvidiaSmi),
                npuSmi == null ? null : CheckOptions.located(shell, npuSmi),
                ListedDevices.parse(listed),
                kernelLog == null || kernelLog.equals(AcceleratorOptions.NONE)
                        ? kernelLog
                        : shell.folder().resolve(kernelLog).toString(),
                faultTime);
    }
}
