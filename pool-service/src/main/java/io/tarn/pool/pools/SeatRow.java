package io.tarn.pool.pools;

import io.tarn.api.v1.Billing;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.RemovalVerb;
import io.tarn.api.v1.Seat;
import io.tarn.kit.rules.Verbs;
import io.tarn.pool.seats.SeatFacts;
import io.tarn.pool.terms.Term;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.hibernate.reactive.mutiny.Mutiny;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "seat")
class SeatRow {
    /** A node that takes longer to leave had jobs to finish: even a silent one is given up sooner. */
    private static final Duration LONGEST_LEAVING = Duration.ofMinutes(10);

    @Id
    String id;

    String poolId;
    /** Orders the pool's seats. */
    int number;

    String flavor;

    @Enumerated(EnumType.STRING)
    Billing.Mode billingMode;

    @Enumerated(EnumType.STRING)
    Seat.State state;

    /** Who last asked for it to close, if anyone did. */
    String closedBy = "";

    boolean forced;
    boolean draining;
    boolean locked;
    boolean frozen;

    /** By its node. */
    boolean engineSizeEnforced;

    @Nullable
    Instant leavingTime;

    @Nullable
    Instant termEnd;

    /** Set once it is closing. */
    @Enumerated(EnumType.STRING)
    @Nullable
    RemovalVerb verb;

    @Nullable
    String node;

    @Enumerated(EnumType.STRING)
    Node.@Nullable State nodeState;

    Instant openTime;

    @Nullable
    Instant closeTime;

    SeatRow() {}

    SeatRow(PoolRow pool, int number, String flavor, Billing.Mode billingMode, Instant now) {
        this.id = UUID.randomUUID().toString();
        this.poolId = pool.id;
        this.number = number;
        this.flavor = flavor;
        this.billingMode = billingMode;
        this.state = Seat.State.WAITING;
        this.openTime = now;
    }

    static Mutiny.SelectionQuery<SeatRow> notClosed(Mutiny.StatelessSession session, String poolId, long afterNumber) {
        return session.createSelectionQuery(
                        "from SeatRow where poolId = :pool and state <> CLOSED and number > :after order by number",
                        SeatRow.class)
                .setParameter("pool", poolId)
                .setParameter("after", (int) afterNumber);
    }

    /** Whether it has closed after waiting for jobs, counting one that started just as it was told to close. */
    boolean wasWaitedFor() {
        return draining
                || (leavingTime != null && closeTime != null && closeTime.isAfter(leavingTime.plus(LONGEST_LEAVING)));
    }

    boolean isOpen() {
        return state == Seat.State.WAITING || state == Seat.State.FILLED;
    }

    SeatFacts facts(Instant now) {
        return new SeatFacts(
                id,
                flavor,
                state == Seat.State.CLOSING,
                Optional.ofNullable(node),
                Objects.requireNonNullElse(nodeState, Node.State.STATE_UNSPECIFIED),
                Verbs.of(describe().build(), now),
                billingMode == Billing.Mode.INVENTORY,
                locked,
                frozen);
    }

    Seat toProto(PoolRow pool) {
        Seat.Builder seat = describe();
        if (state == Seat.State.WAITING) {
            seat.setWaitReason("It waits for an approved, connected machine of flavor " + flavor + pool.onNetwork()
                    + " that no pool has.");
        }
        return seat.build();
    }

    private Seat.Builder describe() {
        Seat.Builder seat = Seat.newBuilder();
        if (termEnd != null) {
            seat.setExpireTime(Term.expireTime(termEnd));
        }
        if (verb != null) {
            seat.setRemovalVerb(verb);
        }
        return seat.setLocked(locked)
                .setFrozen(frozen)
                .setId(id)
                .setFlavor(flavor)
                .setState(state)
                .setBillingMode(billingMode)
                .setNode(Objects.requireNonNullElse(node, ""));
    }
}
