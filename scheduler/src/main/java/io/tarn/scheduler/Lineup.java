package io.tarn.scheduler;

import io.tarn.scheduler.model.Ticket;
import java.util.List;

public final class Lineup {
    /** Every job that was queued or parked, by position. Call it once, on any thread. */
    public List<Ticket> inOrder() { throw new UnsupportedOperationException(); }
}
