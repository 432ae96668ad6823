package io.tarn.agent.health;

import io.tarn.api.v1.Fault;
import io.tarn.contracts.Quantities;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.LongSupplier;

/** A disk is full below its threshold, and stays so until half as much again is free, lest it flap at the edge. */
final class DiskCheck implements Check {
    private final Path folder;
    private final long leastFreeBytes;
    private final LongSupplier freeBytes;
    private boolean full;

    DiskCheck(Path folder, long leastFreeBytes, LongSupplier freeBytes) {
        this.folder = folder;
        this.leastFreeBytes = leastFreeBytes;
        this.freeBytes = freeBytes;
    }

    @Override
    public Optional<Fault> run() {
        long margin = full ? leastFreeBytes / 2 : 0;
        full = freeBytes.getAsLong() - margin < leastFreeBytes;
        // Without the amount that is free, which would be news at every round.
        return full
                ? Optional.of(Fault.newBuilder()
                        .setKind(Fault.Kind.DISK_FULL)
                        .setMessage("The disk that holds " + folder + " is full: its free space fell below "
                                + Quantities.describeBytes(leastFreeBytes) + ".")
                        .build())
                : Optional.empty();
    }
}
