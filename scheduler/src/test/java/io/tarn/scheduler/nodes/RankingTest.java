package io.tarn.scheduler.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Node;
import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Device;
import io.tarn.scheduler.model.Offer;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.Slot;
import io.tarn.scheduler.model.TaskArray;
import io.tarn.scheduler.model.Ticket;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RankingTest {
    private final Nodes nodes = new Nodes();
    private final List<Placement> running = new ArrayList<>();
    private int sequence;

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 31, 32, 33, 64, 97, 150, 230})
    void itGivesWhatAScanWouldWhateverHappensToTheNodes(int size) {
        Random random = new Random(size);
        IntStream.range(0, size).forEach(number -> nodes.put(offer(number, random)));
        for (int step = 0; step < 3_000; step++) {
            change(size, random);
            // The last kinds are asked for so seldom that the log has wrapped around by then.
            int kind = Integer.numberOfTrailingZeros(random.nextInt() | 1 << 9);
            Demand demand = demand(kind);
            ToDoubleFunction<NodeUse> score = node -> node.fits(demand) ? node.freeCpuMillis() % 5_000 : Ranking.UNFIT;
            int count = random.nextInt(4) == 0 ? random.nextInt(size + 2) : 1;
            int refused = random.nextInt(6);
            Predicate<NodeUse> accepted = node -> node.jobs() != refused;

            assertThat(nodes.ranked(kind, demand.acceleratorMillis(), () -> score)
                            .first(count, accepted))
                    .as("step %d", step)
                    .isEqualTo(nodes.all().stream()
                            .filter(node -> node.fits(demand) && accepted.test(node))
                            .sorted(Comparator.comparingDouble(score)
                                    .thenComparing(node -> node.offer().name()))
                            .limit(count)
                            .toList());
        }
    }

    @Test
    void onlyNodesThatHaveChangedAreScoredAgainAndEachOnce() {
        Random random = new Random(1);
        IntStream.range(0, 1_000).forEach(number -> nodes.put(offer(number, random)));
        AtomicInteger scored = new AtomicInteger();
        ToDoubleFunction<NodeUse> score = node -> scored.incrementAndGet();
        nodes.ranked("key", () -> score);
        hold(nodes.all().get(7), demand(0));
        hold(nodes.all().get(7), demand(0));
        hold(nodes.all().get(900), demand(0));

        nodes.ranked("key", () -> score).first(5, node -> true);

        assertThat(scored).hasValue(1_002);
    }

    private void change(int size, Random random) {
        int choice = random.nextInt(1_000);
        if (choice < 2) {
            nodes.remove("id" + random.nextInt(size + 1));
        } else if (choice < 20) {
            nodes.put(offer(random.nextInt(size + 1), random));
        } else if (choice < 400 && !running.isEmpty()) {
            nodes.release(running.remove(random.nextInt(running.size())));
        } else if (!nodes.all().isEmpty()) {
            hold(nodes.all().get(random.nextInt(nodes.all().size())), demand(random.nextInt(10)));
        }
    }

    private void hold(NodeUse node, Demand demand) {
        if (node.fits(demand)) {
            Ticket job = new Ticket(
                    "job" + ++sequence,
                    sequence,
                    0,
                    new Account("q", "u"),
                    demand,
                    Ticket.NO_TIME_LIMIT,
                    TaskArray.NONE,
                    0);
            List<Device> devices = node.fullestDevices(demand, node::freeMillisOf, node::freeMillisOf);
            Placement placement = new Placement(
                    job, List.of(new Slot(node.offer().nodeId(), node.offer().name(), devices)), Instant.EPOCH);
            nodes.hold(placement, false);
            running.add(placement);
        }
    }

    private static Demand demand(int kind) {
        return Demand.of(1_000 * (1 + kind % 3), 1, List.of(0, 300, 1000, 2000).get(kind % 4));
    }

    private static Offer offer(int number, Random random) {
        List<Device> devices = IntStream.range(0, random.nextInt(5))
                .mapToObj(index -> new Device(index, "", "T4"))
                .toList();
        long cpuMillis = 1_000L * (4 + random.nextInt(12));
        return new Offer(
                "id" + number,
                "n" + number,
                Node.State.AVAILABLE,
                cpuMillis,
                1_000,
                devices,
                Set.of(),
                false,
                List.of(),
                false);
    }
}
