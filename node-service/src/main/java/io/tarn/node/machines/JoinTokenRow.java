package io.tarn.node.machines;

import io.tarn.api.v1.JoinToken;
import io.tarn.kit.Secrets;
import io.tarn.kit.rules.Times;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;

@Entity
@Table(name = "join_token")
class JoinTokenRow {
    @Id
    String digest;

    boolean approves;
    /** Empty to leave the choice to the agent. */
    String flavor;

    Instant expireTime;

    JoinTokenRow() {}

    JoinTokenRow(JoinToken token) {
        this.digest = Secrets.digest(token.getToken());
        this.approves = token.getApprove();
        this.flavor = token.getFlavor();
        this.expireTime = Times.fromProto(token.getExpireTime());
    }
}
