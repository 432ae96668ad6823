package io.tarn.system.faults.work;

import java.util.Random;

/** Someone who does one thing after another. */
@FunctionalInterface
interface Client {
    void act(Random random) throws InterruptedException;
}
