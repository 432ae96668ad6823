package io.tarn.node.nodes;

import io.tarn.api.v1.Billing;
import io.tarn.events.v1.SeatChanged;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;

@Entity
@Table(name = "seat")
public class SeatRow {
    @Id
    String id;

    String poolId;
    public String project;
    String pool;
    String flavor;

    @Enumerated(EnumType.STRING)
    Billing.Mode billingMode;

    boolean closing;
    boolean filled;
    Instant openTime;

    SeatRow() {}

    SeatRow(SeatChanged opened, Instant time) {
        this.id = opened.getSeat().getId();
        this.poolId = opened.getPoolId();
        this.project = opened.getProject();
        this.pool = opened.getPool();
        this.flavor = opened.getSeat().getFlavor();
        this.billingMode = opened.getSeat().getBillingMode();
        this.openTime = time;
    }
}
