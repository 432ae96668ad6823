package io.tarn.agent.accelerators;

/** One maker's way to find a machine's accelerators. For use by one thread. */
interface Discovery {
    /** Blocks, for no longer than its time-out. What goes wrong is in the result. */
    Survey survey() throws InterruptedException;
}
