package io.tarn.node.nodes;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Pool;
import io.tarn.events.v1.PoolChanged;
import io.tarn.kit.events.Event;
import io.tarn.kit.store.Transaction;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.List;
import org.hibernate.reactive.mutiny.Mutiny;

/** What holds for all of a pool's nodes. */
@Entity
@Table(name = "pool_policy")
public class PolicyRow {
    @Id
    public String poolId;

    public boolean healing;
    public int standbyNodes;
    public boolean breakerTripped;

    /** The driver that the last upgrade brought every accelerator node to; empty before the first. */
    public String driverVersion = "";

    PolicyRow() {}

    private PolicyRow(String poolId) {
        this.poolId = poolId;
    }

    /** A pool with no row has the defaults. */
    public static Uni<PolicyRow> of(Mutiny.StatelessSession session, String poolId) {
        return session.get(PolicyRow.class, poolId).replaceIfNullWith(() -> new PolicyRow(poolId));
    }

    public static Uni<Void> forgetDeleted(Transaction transaction, List<Event<PoolChanged>> events) {
        return Transaction.each(
                events.stream()
                        .map(event -> event.payload().getPool())
                        .filter(pool -> pool.getState() == Pool.State.DELETED)
                        .toList(),
                pool -> transaction.execute("delete from pool_policy where pool_id = $1", pool.getId()));
    }

    public Uni<Void> save(Transaction transaction) {
        return transaction
                .session()
                .get(PolicyRow.class, poolId)
                .chain(stored -> stored == null
                        ? transaction.session().insert(this)
                        : transaction.session().update(this));
    }
}
