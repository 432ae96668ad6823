package io.tarn.system.faults.nemesis;

import io.tarn.local.processes.ProcessId;
import java.util.List;

/** A process of the installation under test, through all of its restarts. */
interface Victim {
    ProcessId process();

    /** Those that must be killed or paused with it. Read once it has stopped, when it can start no more. */
    default List<ProcessId> helpers() {
        return List.of();
    }

    /** After a kill. */
    default void restart() {}

    boolean servesInPlaceOf(ProcessId killed);
}
