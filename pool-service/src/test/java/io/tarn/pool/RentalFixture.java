package io.tarn.pool;

import io.quarkus.test.common.http.TestHTTPResource;
import jakarta.inject.Inject;
import java.net.URL;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a project of its own, at 10:30 on 1 January 2025. */
abstract class RentalFixture {
    @TestHTTPResource
    URL url;

    @Inject
    Calendar calendar;

    Rental rental;
    Instant start;

    @BeforeEach
    void begin() {
        start = calendar.goTo("2025-01-01T10:30:00Z");
        rental = new Rental(url);
    }

    @AfterEach
    void end() {
        calendar.forget(rental.project);
    }
}
