package io.tarn.scheduler;

import static io.tarn.scheduler.Ask.GIB;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.scheduler.model.Allowance;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Offer;
import io.tarn.scheduler.model.Placement;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.nodes.NodeUse;
import io.tarn.scheduler.nodes.Nodes;
import io.tarn.scheduler.packing.BestFit;
import io.tarn.scheduler.packing.FirstFit;
import io.tarn.scheduler.packing.Packing;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackingTest {
    private final ExamplePool pool = new ExamplePool();

    @Test
    void withNoHistoryOneNodeIsFilledAndTheLargestKeptWhole() {
        pool.node("a", 64, 8);
        pool.node("b", 16, 2);
        pool.node("c", 16, 2);

        pool.run("first", Ask.gpus(1));
        pool.run("second", Ask.gpus(1));

        assertThat(List.of("first", "second")).flatMap(pool::nodesOf).containsExactly("b", "b");
    }

    @Test
    void aJobWithoutAcceleratorsPrefersANodeWithout() {
        pool.node("a", 8, 2);
        pool.node("b", 64, 0);
        pool.run("gpu", Ask.gpus(1));

        pool.run("cpu", Ask.cpus(1));

        assertThat(pool.nodesOf("cpu")).containsExactly("b");
    }

    @Test
    void cpusAreTakenWhereTheyStarveNoAccelerator() {
        pool.node("a", 16, 2);
        pool.node("b", 64, 2);
        past(new Ask(8, 1));

        pool.run("cpu", Ask.cpus(12));

        assertThat(pool.nodesOf("cpu")).containsExactly("b");
    }

    @Test
    void aShareLeavesAloneARemainderThatTheUsualShareWouldFill() {
        pool.node("a", 64, 2);
        past(Ask.gpus(0.45));
        pool.run("first", Ask.gpus(0.55));

        pool.run("odd", Ask.gpus(0.1));

        assertThat(pool.devicesOf("odd")).isNotEqualTo(pool.devicesOf("first"));
    }

    @Test
    void aModelThatOthersAskForIsLeftToThemUntilNothingElseIsFree() {
        pool.node("a", 16, 1, "Tesla T4");
        pool.node("b", 16, 1, "Tesla V100");
        past(Ask.gpus(1).model("t4"));

        pool.run("first", Ask.gpus(1));
        pool.run("second", Ask.gpus(1));

        assertThat(List.of("first", "second")).flatMap(pool::nodesOf).containsExactly("b", "a");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void itFillsAPoolFurtherThanBestFitAndFirstFit(long seed) {
        assertThat(fill(Packing.pack(), seed))
                .isGreaterThan(fill(new BestFit(), seed))
                .isGreaterThan(fill(new FirstFit(), seed));
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 700, 5_000})
    void theLastSubmissionsAloneDecideTheCosts(int nodeCount) {
        Nodes nodes = new Nodes();
        offers(nodeCount).forEach(nodes::put);
        Random random = new Random(nodeCount);
        Packing running = Packing.pack();
        List<Demand> submitted = new ArrayList<>();
        // It stops just short of a checkpoint, where the sample lies furthest back.
        while (submitted.size() < 39_999) {
            submitted.add(ask(random).ticket("", 0).demand());
            running.learn(submitted.size(), submitted.get(submitted.size() - 1));
            running.survey(nodes.hardware());
        }

        Packing restarted = Packing.pack();
        LongStream.rangeClosed(submitted.size() - Packing.REMEMBERED + 1, submitted.size())
                .forEach(sequence -> restarted.learn(sequence, submitted.get((int) sequence - 1)));
        restarted.survey(nodes.hardware());

        assertThat(costs(restarted, nodes)).isEqualTo(costs(running, nodes)).isNotEqualTo(costs(Packing.pack(), nodes));
    }

    @Test
    void costsChangeSeldomAndNeverInAFrozenCopy() {
        Nodes nodes = new Nodes();
        offers(500).forEach(nodes::put);
        Random random = new Random(1);
        Packing packing = Packing.pack();
        Packing frozen = packing.frozen();
        List<Double> before = costs(packing, nodes);
        int changes = 0;

        for (long sequence = 1; sequence <= 10_000; sequence++) {
            packing.learn(sequence, ask(random).ticket("", 0).demand());
            changes += packing.survey(nodes.hardware()) ? 1 : 0;
        }

        assertThat(changes).isBetween(10, 20);
        assertThat(costs(frozen, nodes)).isEqualTo(before).isNotEqualTo(costs(packing, nodes));
    }

    /** Submitted, and cancelled before any cycle. */
    private void past(Ask ask) {
        IntStream.range(0, 64).forEach(number -> pool.scheduler.dequeue(pool.submit("past" + number, ask)));
    }

    /** Returns the accelerator capacity that was given out, and checks that no job that fitted was refused. */
    private static long fill(Packing packing, long seed) {
        Scheduler scheduler = new Scheduler(ExamplePool.HALF_LIFE, packing);
        Nodes shadow = new Nodes();
        offers(90).forEach(scheduler::putNode);
        offers(90).forEach(shadow::put);
        Random random = new Random(seed);
        long given = 0;
        for (int sequence = 1; sequence <= 800; sequence++) {
            Ticket job = ask(random).ticket("job" + sequence, sequence);
            Demand demand = job.demand();
            scheduler.learn(sequence, demand);
            scheduler.enqueue(job);
            boolean fits = shadow.all().stream()
                    .anyMatch(node -> node.fits(demand) && node.offer().suits(demand));
            List<Placement> starts =
                    scheduler.cycle(ExamplePool.DAWN, Allowance.unlimited()).starts();
            assertThat(starts).hasSize(fits ? 1 : 0);
            starts.forEach(start -> shadow.hold(start, false));
            scheduler.dequeue(job);
            given += fits ? demand.acceleratorMillis() : 0;
        }
        return given;
    }

    private static List<Offer> offers(int count) {
        return IntStream.range(0, count)
                .mapToObj(number -> switch (number % 3) {
                    case 0 -> ExamplePool.offer("n" + number, 64, 8, "A100");
                    case 1 -> ExamplePool.offer("n" + number, 48, 2, "T4");
                    default -> ExamplePool.offer("n" + number, 24, 4, "V100");
                })
                .toList();
    }

    private static Ask ask(Random random) {
        double gpus = new double[] {0, 0.2, 0.35, 0.45, 0.6, 0.75, 1, 1, 1, 2}[random.nextInt(10)];
        Ask ask = new Ask(Math.max(0.5, gpus) * (2 + random.nextInt(11)), gpus).gib(1 + random.nextInt(8));
        return gpus > 0 && random.nextInt(12) == 0 ? ask.model("t4") : ask;
    }

    private static List<Double> costs(Packing packing, Nodes nodes) {
        List<Double> costs = new ArrayList<>();
        for (NodeUse node : nodes.all().subList(0, 3)) {
            IntStream.of(0, 350, 1000).forEach(gpus -> costs.add(packing.cost(node, Demand.of(20_000, GIB, gpus))));
        }
        return costs;
    }
}
