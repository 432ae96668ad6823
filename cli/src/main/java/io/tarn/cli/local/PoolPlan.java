package io.tarn.cli.local;

import io.tarn.api.v1.Machine;
import io.tarn.api.v1.Pool;
import java.util.Optional;

/** What {@code up} does about pool local, which the user may have deleted or changed. It undoes no change of theirs. */
enum PoolPlan {
    CREATE,
    /** The pool holds the machine that this one was before its home moved, so it gets a seat for this one. */
    GROW,
    /** This machine is on its way into the pool. */
    AWAIT_JOINING,
    /** The pool is on its way out. */
    AWAIT_DELETION,
    USE,
    LEAVE_ALONE;

    static final String PROJECT = "default";
    static final String POOL = "local";

    /** @param replacing whether a former identity of this machine is in the pool */
    static PoolPlan decide(Machine machine, Optional<Pool> pool, boolean replacing) {
        boolean spare = machine.getState() == Machine.State.SPARE;
        boolean inPool = holds(machine);
        if (pool.isEmpty()) {
            return spare ? CREATE : inPool ? AWAIT_DELETION : LEAVE_ALONE;
        }
        if (pool.get().getState() == Pool.State.DELETING) {
            return AWAIT_DELETION;
        }
        if (inPool) {
            return USE;
        }
        if (spare && hasSeatFor(machine, pool.get())) {
            return AWAIT_JOINING;
        }
        return spare && replacing ? GROW : LEAVE_ALONE;
    }

    /** Whether the machine is in pool local. */
    static boolean holds(Machine machine) {
        return machine.getState() == Machine.State.IN_POOL
                && machine.getProject().equals(PROJECT)
                && machine.getPool().equals(POOL);
    }

    private static boolean hasSeatFor(Machine machine, Pool pool) {
        return (pool.getState() == Pool.State.CREATING || pool.getNodeCounts().getCreating() > 0)
                && pool.getResourcesList().stream()
                        .anyMatch(seats -> seats.getFlavor().equals(machine.getFlavor()));
    }
}
