package io.tarn.job.queues;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.QueueSettings;
import io.tarn.kit.store.Blobs;
import io.tarn.kit.store.Transaction;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.List;
import org.hibernate.reactive.mutiny.Mutiny;

@Entity
@Table(name = "queue")
class QueueRow {
    @Id
    String id;

    String poolId;
    String name;
    byte[] settings;

    QueueRow() {}

    QueueRow(String poolId, String name, QueueSettings settings) {
        this.id = poolId + "/" + name;
        this.poolId = poolId;
        this.name = name;
        this.settings = settings.toByteArray();
    }

    static Uni<List<QueueRow>> of(Mutiny.StatelessSession session, String poolId) {
        return session.createSelectionQuery("from QueueRow where poolId = :pool", QueueRow.class)
                .setParameter("pool", poolId)
                .getResultList();
    }

    QueueSettings settings() {
        return Blobs.read(QueueSettings.parser(), settings);
    }

    Uni<Void> save(Transaction transaction) {
        return transaction
                .session()
                .get(QueueRow.class, id)
                .chain(stored -> stored == null
                        ? transaction.session().insert(this)
                        : transaction.session().update(this));
    }
}
