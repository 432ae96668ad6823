package io.tarn.job.scheduler;

import static io.tarn.job.scheduler.Examples.GIB;
import static io.tarn.job.scheduler.Examples.demand;
import static io.tarn.job.scheduler.Examples.node;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Job;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.Size;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
    private static final Demand EXCLUSIVE = new Demand(1000, GIB, 0, true, Set.of(), false, "");

    private final Schedule schedule = new Schedule();
    private long sequence;

    @Test
    void packFillsOneNodeBeforeTheNext() {
        assertThat(sixSmallJobsOnFourAndTwoCpus(Pool.Placement.PACK)).containsExactly("A", "A", "A", "A", "B", "B");
    }

    @Test
    void spreadTakesTheMostIdleNodeAndThenTheOneWithFewerJobs() {
        assertThat(sixSmallJobsOnFourAndTwoCpus(Pool.Placement.SPREAD)).containsExactly("A", "A", "B", "A", "B", "A");
    }

    @Test
    void higherPriorityGoesFirstAndAJobThatDoesNotFitHoldsUpNoOther() {
        schedule.putNode(node("A", 4, 0));
        enqueue("early", 0, demand(2, 0));
        enqueue("urgent", 9, demand(3, 0));
        enqueue("small", 0, demand(1, 0));

        assertThat(place()).map(Placement::jobId).containsExactly("urgent", "small");
        assertThat(schedule.explain(demand(2, 0)))
                .isEqualTo(new Wait(Job.WaitCause.CPU, "needs 2 CPUs; the most free on one node is 0"));
    }

    @Test
    void anExclusiveJobWaitsForAnEmptyNodeAndThenKeepsOthersOff() {
        schedule.putNode(node("A", 4, 0));
        enqueue("shared", 0, demand(1, 0));
        enqueue("alone", 0, EXCLUSIVE);
        List<Placement> first = place();
        assertThat(first).map(Placement::jobId).containsExactly("shared");

        schedule.release(first.get(0));
        enqueue("later", 0, demand(1, 0));
        assertThat(place()).map(Placement::jobId).containsExactly("alone");
        assertThat(schedule.explain(demand(1, 0)).cause()).isEqualTo(Job.WaitCause.EXCLUSIVE);
    }

    @Test
    void anAcceleratorThatIsOutOfServiceGetsNoJobUntilItReturns() {
        schedule.putNode(Examples.nodeWithDisabled("A", 3, 1));
        enqueue("pair", 0, demand(1, 2000));
        enqueue("share", 0, demand(1, 500));

        assertThat(place()).map(Placement::acceleratorIndexes).containsExactly(List.of(0, 2));
        assertThat(schedule.explain(demand(1, 500)))
                .isEqualTo(new Wait(
                        Job.WaitCause.ACCELERATORS,
                        "needs 0.5 GPUs; the most free on one node is 0, with 1 GPU out of service"));

        schedule.putNode(Examples.nodeWithDisabled("A", 3));
        assertThat(place()).map(Placement::acceleratorIndexes).containsExactly(List.of(1));
    }

    @Test
    void sharesOfAnAcceleratorNeverSpanTwo() {
        schedule.putNode(node("A", 8, 2));
        List.of("a", "b", "c").forEach(job -> enqueue(job, 0, demand(1, 600)));

        assertThat(place()).map(Placement::acceleratorIndexes).containsExactly(List.of(0), List.of(1));
        assertThat(schedule.explain(demand(1, 600)).reason())
                .isEqualTo("needs 0.6 GPUs; the most free on one node is 0.4");
    }

    @Test
    void aJobGoesOnlyToAnAvailableNodeThatItAskedFor() {
        schedule.putNode(node("A", 4, 0));
        schedule.putNode(
                new Offer("id-B", "B", "small", Node.State.ABNORMAL, Examples.size(4, 0), Set.of(), false, List.of()));
        enqueue("job", 0, demand(1, 0, "B"));
        assertThat(place()).isEmpty();
        assertThat(schedule.explain(demand(1, 0, "B")).cause()).isEqualTo(Job.WaitCause.NO_NODE);

        schedule.putNode(node("B", 4, 0));
        assertThat(place()).map(Placement::nodeName).containsExactly("B");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void nothingIsOvercommittedAndEveryJobThatCanFitStarts(long seed) {
        Random random = new Random(seed);
        Map<String, Offer> nodes = Stream.of(
                        node("A", 8, 4), node("B", 1 + random.nextInt(8), random.nextInt(4)), node("C", 2, 0))
                .collect(toMap(Offer::name, node -> node));
        nodes.values().forEach(schedule::putNode);
        List<Placement> running = new ArrayList<>();
        Set<String> started = new HashSet<>();
        for (int step = 0; step < 500 || !running.isEmpty() || schedule.mayPlaceMore(); step++) {
            if (step < 500) {
                int gpu = List.of(0, 0, 300, 500, 1000, 2000).get(random.nextInt(6));
                enqueue(
                        "job-" + step,
                        random.nextInt(3),
                        new Demand(
                                500 * (1 + random.nextInt(8)),
                                GIB * (1 + random.nextInt(8)),
                                gpu,
                                random.nextInt(10) == 0,
                                Set.of(),
                                false,
                                ""));
            }
            if (!running.isEmpty() && random.nextBoolean()) {
                schedule.release(running.remove(random.nextInt(running.size())));
            }
            for (Placement placement : schedule.place(
                    seed % 2 == 0 ? Pool.Placement.SPREAD : Pool.Placement.PACK,
                    new Allowance(1 + random.nextInt(3), GIB))) {
                assertThat(started.add(placement.jobId())).isTrue();
                running.add(placement);
            }
            running.stream()
                    .collect(groupingBy(Placement::nodeName))
                    .forEach((name, held) -> assertWithin(nodes.get(name).capacity(), held));
        }
        assertThat(started).hasSize(500);
        assertThat(schedule.queued()).isZero();
    }

    @Test
    void placingGoesOnInOrderWhereTheAllowanceRanOut() {
        schedule.putNode(node("A", 4, 0));
        List.of("a", "b", "c", "d", "e").forEach(job -> enqueue(job, 0, demand(1, 0)));

        assertThat(schedule.place(Pool.Placement.PACK, new Allowance(1, GIB)))
                .map(Placement::jobId)
                .containsExactly("a");
        assertThat(schedule.place(Pool.Placement.PACK, new Allowance(9, 150)))
                .map(Placement::jobId)
                .containsExactly("b", "c");
        assertThat(schedule.mayPlaceMore()).isTrue();
        assertThat(place()).map(Placement::jobId).containsExactly("d");
        enqueue("f", 0, demand(1, 0));
        assertThat(schedule.mayPlaceMore()).isFalse();
    }

    private static void assertWithin(Size capacity, List<Placement> held) {
        assertThat(held.stream().mapToInt(job -> job.demand().cpuMillis()).sum())
                .isLessThanOrEqualTo(capacity.getCpuMillis());
        assertThat(held.stream().mapToLong(job -> job.demand().memoryBytes()).sum())
                .isLessThanOrEqualTo(capacity.getMemoryBytes());
        assertThat(held.size() == 1
                        || held.stream().noneMatch(job -> job.demand().exclusive()))
                .isTrue();
        int[] devices = new int[capacity.getAccelerators()];
        held.forEach(job -> job.acceleratorIndexes()
                .forEach(index -> devices[index] += job.demand().acceleratorShare()));
        assertThat(Arrays.stream(devices).allMatch(millis -> millis <= 1000)).isTrue();
        assertThat(Arrays.stream(devices).sum())
                .isEqualTo(held.stream()
                        .mapToInt(job -> job.demand().acceleratorMillis())
                        .sum());
    }

    private List<String> sixSmallJobsOnFourAndTwoCpus(Pool.Placement policy) {
        schedule.putNode(node("B", 2, 0));
        schedule.putNode(node("A", 4, 0));
        IntStream.range(0, 6).forEach(i -> enqueue("job-" + i, 0, demand(1, 0)));
        return schedule.place(policy, new Allowance(100, GIB)).stream()
                .map(Placement::nodeName)
                .toList();
    }

    private void enqueue(String job, int priority, Demand demand) {
        schedule.enqueue(new Waiting(job, priority, ++sequence, 100, demand));
    }

    private List<Placement> place() {
        return schedule.place(Pool.Placement.PACK, new Allowance(100, GIB));
    }
}
