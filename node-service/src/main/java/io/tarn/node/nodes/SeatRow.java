package io.tarn.node.nodes;

import io.tarn.api.v1.Billing;
import io.tarn.api.v1.RemovalVerb;
import io.tarn.api.v1.Seat;
import io.tarn.events.v1.SeatChanged;
import io.tarn.kit.rules.Times;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "seat")
public class SeatRow {
    @Id
    String id;

    public String poolId;
    public String project;
    public String pool;
    public String flavor;

    /** Empty if its pool is on no network. */
    public String cidr;

    @Enumerated(EnumType.STRING)
    Billing.Mode billingMode;

    @Nullable
    Instant expireTime;

    @Enumerated(EnumType.STRING)
    RemovalVerb verb = RemovalVerb.REMOVAL_VERB_UNSPECIFIED;

    public boolean frozen;
    boolean locked;
    public boolean closing;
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
        this.cidr = opened.getCidr();
    }

    void follow(Seat seat) {
        billingMode = seat.getBillingMode();
        expireTime = seat.hasExpireTime() ? Times.fromProto(seat.getExpireTime()) : null;
        verb = seat.getRemovalVerb();
        frozen = seat.getFrozen();
        locked = seat.getLocked();
        closing |= seat.getState() == Seat.State.CLOSING;
    }

    /** What the verb that removes it follows from. */
    Seat.Builder billing() {
        Seat.Builder seat =
                Seat.newBuilder().setId(id).setBillingMode(billingMode).setRemovalVerb(verb);
        return expireTime == null ? seat : seat.setExpireTime(Times.toProto(expireTime));
    }
}
