package io.tarn.scheduler.shares;

import io.tarn.scheduler.model.Load;
import java.time.Instant;

/** Amounts of CPU, memory and accelerator that fade by a factor of e every {@code lifetime} seconds after {@code at}. */
record Fading(double cpu, double memory, double accelerators, Instant at, double lifetime) {
    static Fading none(double lifetime) {
        return new Fading(0, 0, 0, Instant.EPOCH, lifetime);
    }

    /** What is left, at that time, of a unit that was whole at {@code at}. */
    double left(Instant time) {
        return left(at, time, lifetime);
    }

    static double left(Instant from, Instant until, double lifetime) {
        return Math.exp(-Math.max(0, until.toEpochMilli() - from.toEpochMilli()) / 1000.0 / lifetime);
    }

    Fading plus(Load load, double times, Instant time) {
        return plus(new Fading(
                load.cpuMillis() * times,
                load.memoryBytes() * times,
                load.acceleratorMillis() * times,
                time,
                lifetime));
    }

    Fading plus(Fading other) {
        Instant later = at.isAfter(other.at) ? at : other.at;
        double mine = left(later);
        double theirs = other.left(later);
        return new Fading(
                cpu * mine + other.cpu * theirs,
                memory * mine + other.memory * theirs,
                accelerators * mine + other.accelerators * theirs,
                later,
                lifetime);
    }
}
