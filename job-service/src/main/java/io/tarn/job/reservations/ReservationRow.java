package io.tarn.job.reservations;

import io.smallrye.mutiny.Uni;
import io.tarn.scheduler.model.Booking;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.hibernate.reactive.mutiny.Mutiny;

@Entity
@Table(name = "reservation")
public class ReservationRow {
    @Id
    String id;

    String poolId;
    String name;
    String[] nodes;
    String[] users;
    Instant startTime;
    Instant endTime;
    boolean force;
    String comment;
    String creator;

    ReservationRow() {}

    ReservationRow(String poolId, Booking booking, String comment, String creator) {
        this.id = poolId + "/" + booking.name();
        this.poolId = poolId;
        this.name = booking.name();
        this.nodes = booking.nodes().toArray(String[]::new);
        this.users = booking.users().toArray(String[]::new);
        this.startTime = booking.start();
        this.endTime = booking.end();
        this.force = booking.force();
        this.comment = comment;
        this.creator = creator;
    }

    /** By start time. Some may have ended. */
    public static Uni<List<ReservationRow>> of(Mutiny.StatelessSession session, String poolId) {
        return session.createSelectionQuery(
                        "from ReservationRow where poolId = :pool order by startTime, name", ReservationRow.class)
                .setParameter("pool", poolId)
                .getResultList();
    }

    public Booking booking() {
        return new Booking(name, Set.copyOf(List.of(nodes)), Set.copyOf(List.of(users)), startTime, endTime, force);
    }
}
