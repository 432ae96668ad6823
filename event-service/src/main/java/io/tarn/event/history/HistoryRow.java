package io.tarn.event.history;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** How far a pool's history has got. Every event up to its cursor is committed. */
@Entity
@Table(name = "history")
class HistoryRow {
    @Id
    String poolId;

    long lastCursor;
    boolean ended;

    HistoryRow() {}

    /** Signalled when the pool's history has grown. */
    static String grown(String poolId) {
        return "history/" + poolId;
    }

    /** Signalled when the history of one of the project's pools has grown. */
    static String grownIn(String project) {
        return "histories/" + project;
    }
}
