package io.tarn.pool.metering;
import java.time.temporal.ChronoUnit;
import jakarta.persistence.Entity;
import org.jspecify.annotations.Nullable;
import jakarta.persistence.Id;
import java.time.Instant;
import jakarta.persistence.Table;

@Entity
@Table(name = "meter")
class MeterRow {
    @Id
    String seatId;

    String project;
    String poolId;
    String flavor;
    Instant startTime;
    @Nullable Instant endTime;
    Instant settledUntil;
    @Nullable Instant dueTime;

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