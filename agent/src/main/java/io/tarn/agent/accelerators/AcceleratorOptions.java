package io.tarn.agent.accelerators;

import io.tarn.agent.AgentException;
import io.tarn.agent.keeper.Scripts;
import io.tarn.api.v1.AcceleratorReading;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a real machine's accelerators are found.
 *
 * @param nvidiaSmi like npuSmi, a program or {@link #NONE}; by default the one on the PATH, if there is one
 * @param listed from {@link ListedDevices}. With any, neither program is ever run
 * @param kernelLog where Xids are read, or {@link #NONE}; by default /dev/kmsg
 * @param faultTime for how long a hardware event is a fault
 */
public record AcceleratorOptions(
        @Nullable String nvidiaSmi,
        @Nullable String npuSmi,
        List<AcceleratorReading> listed,
        @Nullable String kernelLog,
        Duration faultTime) {
    public static final String NONE = "none";
    public static final AcceleratorOptions DEFAULT =
            new AcceleratorOptions(null, null, List.of(), null, Duration.ofHours(1));

    public AcceleratorOptions {
        listed = List.copyOf(listed);
        if ((nvidiaSmi != null && nvidiaSmi.isBlank()) || (npuSmi != null && npuSmi.isBlank())) {
            throw new AgentException("The program that finds accelerators needs a name, or '" + NONE + "'.");
        }
        if (faultTime.isNegative() || faultTime.isZero()) {
            throw new AgentException("A hardware fault must last for more than 0 seconds.");
        }
    }

    Discovery discovery(Scripts scripts, Duration timeout) {
        if (!listed.isEmpty()) {
            Survey fixed = new Survey(
                    "",
                    listed.stream()
                            .map(device -> new Survey.Device(device, false))
                            .toList(),
                    "");
            return () -> fixed;
        }
        Discovery gpus =
                NONE.equals(nvidiaSmi) ? () -> Survey.NOTHING : VendorProgram.nvidiaSmi(scripts, nvidiaSmi, timeout);
        Discovery npus = NONE.equals(npuSmi) ? () -> Survey.NOTHING : VendorProgram.npuSmi(scripts, npuSmi, timeout);
        return () -> gpus.survey().and(npus.survey());
    }

    Optional<Path> kernelLogPath() {
        return NONE.equals(kernelLog)
                ? Optional.empty()
                : Optional.of(Path.of(Objects.requireNonNullElse(kernelLog, "/dev/kmsg")));
    }
}
