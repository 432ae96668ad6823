package io.tarn.job.jobs;

import io.tarn.kit.rules.Rule;
import io.tarn.scheduler.model.Ticket;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;

/** The positions that a queue's jobs had at one time, in 12 bytes a job. */
@Rule
final class Positions {
    static final Positions NONE = new Positions(List.of());

    private final long[] sequences;
    private final int[] positions;

    Positions(List<Ticket> inOrder) {
        sequences = inOrder.stream().mapToLong(Ticket::sequence).sorted().toArray();
        positions = new int[sequences.length];
        for (int place = 0; place < positions.length; place++) {
            positions[Arrays.binarySearch(sequences, inOrder.get(place).sequence())] = place + 1;
        }
    }

    /** From 1. */
    OptionalInt of(long sequence) {
        int found = Arrays.binarySearch(sequences, sequence);
        return found < 0 ? OptionalInt.empty() : OptionalInt.of(positions[found]);
    }
}
