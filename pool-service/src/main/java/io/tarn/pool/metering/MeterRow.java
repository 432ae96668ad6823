package io.tarn.pool.metering;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "meter")
class MeterRow {
    @Id
    String seatId;

    String project;
    String poolId;
    String flavor;
    Instant startTime;

    @Nullable
    Instant endTime;

    Instant settledUntil;

    @Nullable
    Instant dueTime;

    MeterRow() {}

    MeterRow(String seatId, String project, String poolId, String flavor, Instant start) {
        this.seatId = seatId;
        this.project = project;
        this.poolId = poolId;
        this.flavor = flavor;
        this.startTime = start.truncatedTo(ChronoUnit.SECONDS);
        this.settledUntil = startTime;
        this.dueTime = startTime;
    }
}
