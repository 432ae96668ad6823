package io.tarn.job.jobs;

import io.smallrye.mutiny.Uni;
import io.tarn.kit.store.Transaction;
import io.tarn.scheduler.model.Turn;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.hibernate.reactive.mutiny.Mutiny;

/** A blocked job for which nodes are kept. */
@Entity
@Table(name = "turn")
class TurnRow {
    @Id
    String jobId;

    String poolId;
    int place;
    String[] nodeIds;
    Instant since;

    TurnRow() {}

    private TurnRow(String poolId, int place, Turn turn) {
        this.jobId = turn.job().id();
        this.poolId = poolId;
        this.place = place;
        this.nodeIds = turn.nodeIds().toArray(String[]::new);
        this.since = turn.since();
    }

    static Uni<Void> replace(Transaction transaction, String poolId, List<Turn> turns) {
        return transaction
                .execute("delete from turn where pool_id = $1", poolId)
                .chain(() -> transaction.insert(IntStream.range(0, turns.size())
                        .mapToObj(place -> new TurnRow(poolId, place, turns.get(place)))
                        .toList()));
    }

    static Uni<List<Turn>> read(Mutiny.StatelessSession session, String poolId) {
        return session.createSelectionQuery(
                        "select t, j from TurnRow t join JobRow j on j.id = t.jobId where t.poolId = :pool order by t.place",
                        Object[].class)
                .setParameter("pool", poolId)
                .getResultList()
                .map(rows -> rows.stream()
                        .map(row -> ((TurnRow) row[0]).turn((JobRow) row[1]))
                        .toList());
    }

    private Turn turn(JobRow job) {
        return new Turn(job.ticket(), List.of(nodeIds), since);
    }
}
