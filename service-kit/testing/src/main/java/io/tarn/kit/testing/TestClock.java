package io.tarn.kit.testing;

import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/** Every service's clock in its tests: the real time, until a test skips some or stops it somewhere. */
@Singleton
public final class TestClock extends Clock {
    private static final Clock REAL = Clock.tick(Clock.systemUTC(), ChronoUnit.MICROS.getDuration());
    private volatile Clock source = REAL;

    public synchronized void skip(Duration time) {
        source = Clock.offset(source, time);
    }

    public synchronized void stopAt(Instant time) {
        source = Clock.fixed(time, ZoneOffset.UTC);
    }

    public synchronized void reset() {
        source = REAL;
    }

    @Override
    public Instant instant() {
        return source.instant();
    }

    @Override
    public ZoneId getZone() {
        return source.getZone();
    }

    @Override
    public Clock withZone(ZoneId zone) {
        return source.withZone(zone);
    }
}
