package io.tarn.system.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.tarn.kit.testing.TestServers;
import io.tarn.system.faults.checks.Checker;
import io.tarn.system.faults.history.FinalState;
import io.tarn.system.faults.nemesis.Nemesis;
import io.tarn.system.faults.nemesis.RealAgent;
import io.tarn.system.faults.work.Workload;
import io.tarn.system.harness.Fleet;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import io.tarn.system.histories.Invariants;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Mixed work under kills, pauses and cuts, held against what Tarn says afterwards. docs/reference/reliability.md has its options. */
@Isolated("It kills processes")
@ExtendWith(SharedInstallation.class)
class FaultsIT {
    private static final int FAULTS = Integer.getInteger("faults", 8);
    private static final Duration LONGEST_SETTLING = Duration.ofMinutes(2);

    private final Installation tarn;

    FaultsIT(Installation tarn) {
        this.tarn = tarn;
    }

    static LongStream seeds() {
        // Of the first seeds, this one has the most telling first faults.
        long first = Long.getLong("seed", 9);
        return LongStream.range(first, first + Integer.getInteger("histories", 1));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void nothingAcknowledgedIsLostOrDoneTwice(long seed) throws Exception {
        assumeFalse(
                tarn.attached && System.getProperty("faults") == null,
                "An installation that the tests did not start gets faults only if -Dfaults asks for them");
        // Random's first numbers hardly differ between neighbouring seeds.
        Random random = new Random(new SplittableRandom(seed).nextLong());
        Path folder = Files.createDirectories(Installation.CHECKOUT.resolve("system-tests/target/faults/seed-" + seed));
        String realFlavor = TestServers.uniqueName("real");
        Fleet fleet = Fleet.of(tarn, Workload.SIMULATED_MACHINES);
        try (RealAgent first = new RealAgent(tarn, realFlavor, 1);
                RealAgent second = new RealAgent(tarn, realFlavor, 2);
                Workload work = new Workload(fleet)) {
            work.createPools(realFlavor, 2);
            Nemesis nemesis = new Nemesis(tarn, List.of(first, second));
            try {
                work.start(random);
                nemesis.strike(random, FAULTS);
                work.finish();
                // What is lost or done twice stays so, and the rest needs time to arrive.
                Awaitility.await()
                        .atMost(LONGEST_SETTLING)
                        .pollInSameThread()
                        .pollInterval(Duration.ofSeconds(2))
                        .untilAsserted(() -> check(fleet, work, nemesis, folder));
            } finally {
                Rest.JSON.writeValue(folder.resolve("history.json").toFile(), work.history(nemesis.faults()));
            }
            System.out.println("Seed " + seed + " passed: " + Summary.of(work.history(nemesis.faults())));
            work.removePools();
        }
    }

    private void check(Fleet fleet, Workload work, Nemesis nemesis, Path folder) throws IOException {
        Rest admin = work.admin();
        FinalState state = FinalState.read(tarn, admin, fleet.project(), work.history(nemesis.faults()));
        Rest.JSON.writeValue(folder.resolve("state.json").toFile(), state);
        List<String> violations = Checker.violations(work.history(nemesis.faults()), state);
        Files.write(folder.resolve("violations.txt"), violations);
        assertThat(violations.stream().limit(10))
                .as("The first of the violations in " + folder)
                .isEmpty();
        List<PoolClient> pools = Workload.SIMULATED_POOLS.stream()
                .map(pool -> new PoolClient(admin, fleet.project(), pool))
                .toList();
        new Invariants(new Fleet(tarn, admin, fleet.project(), fleet.flavor()), pools).checkAtRest();
    }
}
