package io.tarn.agent.health;

import io.tarn.api.v1.Fault;
import java.util.Optional;

/** One thing that can be wrong with a machine. For use by one thread, which it may block for a while. */
interface Check {
    Optional<Fault> run() throws InterruptedException;
}
