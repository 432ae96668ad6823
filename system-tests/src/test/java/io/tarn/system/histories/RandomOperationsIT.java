package io.tarn.system.histories;

import static io.tarn.kit.testing.Patience.eventually;
import static java.util.stream.Collectors.toMap;

import io.tarn.system.harness.Fleet;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.SharedInstallation;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random operations and crashes on two pools that compete for machines. {@code -Dhistories=N} runs that many, from
 * {@code -Dseed=S} on. A seed fixes the acts, though not how far the services have come when each arrives.
 */
@Isolated
@ExtendWith(SharedInstallation.class)
class RandomOperationsIT {
    private static final int ACTS_BETWEEN_CRASHES = 25;
    private static final List<String> OTHER_SERVICES =
            List.of("pool-service", "job-service", "event-service", "gateway");

    private final Installation tarn;

    RandomOperationsIT(Installation tarn) {
        this.tarn = tarn;
    }

    static LongStream seeds() {
        long first = Long.getLong("seed", 0);
        return LongStream.range(first, first + Integer.getInteger("histories", 1));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void noMachineHasTwoSeatsNoNodeTwoOperationsAndTheCountsAgreeAtRest(long seed) {
        // Random's first numbers hardly differ between neighbouring seeds.
        Random random = new Random(new SplittableRandom(seed).nextLong());
        Fleet fleet = Fleet.of(tarn, 13);
        List<PoolClient> pools = List.of(fleet.pool(5), fleet.pool(5));
        fleet.admin()
                .send(
                        "PATCH",
                        pools.get(0).path() + "/healing",
                        Map.of("enabled", true, "standbyNodes", random.nextInt(2)))
                .ok();
        RandomActs acts = new RandomActs(random, fleet, pools);
        Invariants invariants = new Invariants(fleet, pools);
        try {
            act(acts, invariants);
            acts.note("kill node-service");
            tarn.without("node-service", acts::beginAReboot, acts::withoutNodeService);
            act(acts, invariants);
            if (seed % 2 == 1) {
                String other = OTHER_SERVICES.get(random.nextInt(OTHER_SERVICES.size()));
                acts.note("kill " + other);
                tarn.without(other, acts::beginAReboot, () -> {});
                act(acts, invariants);
            }
            acts.calm();
            eventually(invariants::checkAtRest);
            invariants.checkRecords();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("Seed " + seed + ": " + e.getMessage() + "\n" + acts.story(), e);
        }
        Map<String, Integer> operations = pools.stream()
                .flatMap(pool -> pool.operations().stream())
                .map(operation -> operation.path("type").asText() + " "
                        + operation.path("state").asText())
                .collect(toMap(kind -> kind, kind -> 1, Integer::sum, TreeMap::new));
        System.out.println("Seed " + seed + " led to " + operations);
        pools.forEach(PoolClient::delete);
    }

    private static void act(RandomActs acts, Invariants invariants) {
        for (int i = 0; i < ACTS_BETWEEN_CRASHES; i++) {
            acts.any();
            invariants.checkAtAnyTime();
        }
    }
}
