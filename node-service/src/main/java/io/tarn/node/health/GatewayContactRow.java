package io.tarn.node.health;

import io.smallrye.mutiny.Uni;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import org.hibernate.reactive.mutiny.Mutiny;

@Entity
@Table(name = "gateway_contact")
public class GatewayContactRow {
    static final int ONLY = 1;

    @Id
    int id = ONLY;

    Instant sinceTime;
    Instant lastTime;

    GatewayContactRow() {}

    GatewayContactRow(Hearing hearing) {
        this.sinceTime = hearing.since();
        this.lastTime = hearing.last();
    }

    public static Uni<Hearing> hearing(Mutiny.StatelessSession session) {
        return session.get(GatewayContactRow.class, ONLY).map(row -> new Hearing(row.sinceTime, row.lastTime));
    }
}
