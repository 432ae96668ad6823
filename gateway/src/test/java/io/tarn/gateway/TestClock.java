package io.tarn.gateway;

import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** The real time, until a test stops it somewhere. */
@Singleton
final class TestClock extends Clock {
    private volatile Clock source = Clock.systemUTC();

    void stopAt(Instant time) {
        source = Clock.fixed(time, ZoneOffset.UTC);
    }

    void release() {
        source = Clock.systemUTC();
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
