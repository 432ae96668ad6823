package io.tarn.node.machines;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.JoinToken;
import io.tarn.contracts.AgentCredentials;
import io.tarn.kit.Secrets;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Transaction;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "join_token")
public class JoinTokenRow {
    @Id
    String digest;

    boolean approves;
    /** Empty to leave the choice to the agent. */
    String flavor;

    Instant expireTime;

    /** Set if it is for this one machine, whose system is being installed. */
    @Nullable
    String machineId;

    JoinTokenRow() {}

    JoinTokenRow(JoinToken token) {
        this.digest = Secrets.digest(token.getToken());
        this.approves = token.getApprove();
        this.flavor = token.getFlavor();
        this.expireTime = Times.fromProto(token.getExpireTime());
    }

    static String newSecret() {
        return "tarn-join-" + Secrets.random(40);
    }

    /** Hides the tokens in a text. */
    public static String redact(String text) {
        return text.replaceAll("tarn-join-[\\w-]+", "[join token]");
    }

    /** Makes a token with which a new agent can take over the machine, once. */
    public static Uni<String> issueFor(Transaction transaction, String machineId, Duration life) {
        String secret = AgentCredentials.REJOIN_TOKEN_PREFIX + Secrets.random(40);
        JoinTokenRow row = new JoinTokenRow(JoinToken.newBuilder()
                .setToken(secret)
                .setExpireTime(Times.toProto(transaction.now().plus(life)))
                .build());
        row.machineId = machineId;
        return transaction.session().insert(row).replaceWith(secret);
    }

    public static Uni<Integer> revokeFor(Transaction transaction, Collection<String> machineIds) {
        return transaction.execute(
                "delete from join_token where machine_id = any ($1)", (Object) machineIds.toArray(String[]::new));
    }
}
