package io.tarn.node.health;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;

@Entity
@Table(name = "gateway_contact")
class GatewayContactRow {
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
}
