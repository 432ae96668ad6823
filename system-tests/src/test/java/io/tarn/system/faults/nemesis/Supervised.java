package io.tarn.system.faults.nemesis;

import io.tarn.local.processes.ProcessId;
import io.tarn.local.processes.ProcessTable;
import io.tarn.local.servers.Postgres;
import java.util.List;

/** A process that {@code tarn up}'s supervisor starts again. */
record Supervised(ProcessTable table, String name) implements Victim {
    @Override
    public ProcessId process() {
        return table.living(name).orElseThrow(() -> new AssertionError(name + " has ended by itself"));
    }

    @Override
    public List<ProcessId> helpers() {
        return name.equals(Postgres.NAME) ? process().descendants() : List.of();
    }

    @Override
    public boolean servesInPlaceOf(ProcessId killed) {
        return table.find(name)
                .filter(ProcessTable.Entry::serving)
                .flatMap(ProcessTable.Entry::living)
                .filter(process -> !process.equals(killed))
                .isPresent();
    }
}
