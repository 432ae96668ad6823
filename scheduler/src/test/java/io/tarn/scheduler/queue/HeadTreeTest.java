package io.tarn.scheduler.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.TaskArray;
import io.tarn.scheduler.model.Ticket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeadTreeTest {
    private final HeadTree tree = new HeadTree();

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void itFindsWhatAScanWould(long seed) {
        Random random = new Random(seed);
        List<Ticket> jobs = new ArrayList<>();
        for (int sequence = 1; sequence <= 2_000; sequence++) {
            Ticket job = job(sequence, random.nextInt(3), random.nextInt(50), random.nextInt(50), random.nextInt(50));
            if (random.nextInt(5) < 2 && !jobs.isEmpty()) {
                tree.remove(jobs.remove(random.nextInt(jobs.size())));
            } else {
                tree.add(job);
                jobs.add(job);
            }
            HeadTree.Room room = (cpu, memory, time) -> cpu < job.demand().cpuMillis()
                    && memory < job.demand().memoryBytes()
                    && time.compareTo(job.timeLimit()) < 0;
            Ticket previous = job(random.nextInt(sequence), random.nextInt(4), 0, 0, 0);

            assertThat(tree.hasAny(room)).isEqualTo(jobs.stream().anyMatch(room::admits));
            assertThat(tree.firstAfter(previous, room))
                    .isEqualTo(jobs.stream()
                            .filter(other -> Ticket.ORDER.compare(other, previous) > 0 && room.admits(other))
                            .min(Ticket.ORDER)
                            .orElse(null));
        }
    }

    @Test
    void theOneSmallJobAmongManyIsFoundWithoutLookingAtThem() {
        for (int sequence = 1; sequence <= 100_000; sequence++) {
            tree.add(job(sequence, 0, sequence == 77_777 ? 1 : 2 + sequence, 1, 1));
        }
        AtomicInteger looks = new AtomicInteger();

        Ticket found = tree.firstAfter(job(0, 0, 0, 0, 0), (cpu, memory, time) -> {
            looks.incrementAndGet();
            return cpu <= 1;
        });

        assertThat(found.sequence()).isEqualTo(77_777);
        assertThat(looks).hasValueLessThan(150);
    }

    private static Ticket job(int sequence, int priority, int cpuMillis, long memoryBytes, int minutes) {
        Demand demand = Demand.of(cpuMillis, memoryBytes, 0);
        Account account = new Account("queue", "user");
        return new Ticket(
                "job" + sequence, sequence, priority, account, demand, Duration.ofMinutes(minutes), TaskArray.NONE, 0);
    }
}
