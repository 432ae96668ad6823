package io.tarn.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Budget;
import io.tarn.api.v1.CreatePoolRequest;
import io.tarn.api.v1.Fault;
import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.Money;
import io.tarn.api.v1.Network;
import io.tarn.api.v1.NodeCounts;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolResource;
import io.tarn.api.v1.RemovalVerb;
import io.tarn.cli.demo.DemoPlan.Batch;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class DemoPlanTest {
    private static final Budget BUDGET =
            Budget.newBuilder().setLimit(Money.newBuilder().setAmount("50")).build();

    private final List<Flavor> flavors = new ArrayList<>();
    private final List<Machine> machines = new ArrayList<>();
    private final Map<DemoPool, Pool> pools = new HashMap<>();
    private final List<Network> networks = new ArrayList<>();
    private final Map<String, Budget> budgets = new HashMap<>(Map.of("default", Budget.getDefaultInstance()));

    @Test
    void aNewHomeLacksEverything() {
        DemoPlan plan = plan();

        assertThat(plan.obstacles()).isEmpty();
        assertThat(plan.flavors()).isEqualTo(Fleet.FLAVORS);
        assertThat(plan.machines())
                .containsExactly(
                        new Batch(Fleet.A100, 20, true),
                        new Batch(Fleet.A100, 1, false),
                        new Batch(Fleet.H100, 13, true),
                        new Batch(Fleet.CPU, 7, true));
        assertThat(plan.addsNetwork()).isTrue();
        assertThat(plan.addsBudget()).isTrue();
        assertThat(plan.pools()).isEqualTo(Fleet.POOLS);
    }

    @Test
    void aRepeatAddsNothingThoughAPoolHasShrunkAndTheBudgetAndTheSparesAreGone() {
        addTheFleet();
        change(Fleet.TRAINING, pool -> pool.setResources(0, seats(Fleet.A100.name(), 2)));
        machines.replaceAll(
                machine -> machine.toBuilder().setState(Machine.State.RETIRED).build());

        DemoPlan plan = plan();

        assertThat(plan.obstacles()).isEmpty();
        assertThat(plan.flavors()).isEmpty();
        assertThat(plan.machines()).isEmpty();
        assertThat(plan.addsNetwork()).isFalse();
        assertThat(plan.addsBudget()).isFalse();
        assertThat(plan.pools()).isEmpty();
        assertThat(plan.poolsInUse()).isEqualTo(Fleet.POOLS);
    }

    @Test
    void anInterruptedEnrolmentIsCompleted() {
        flavors.add(flavor(Fleet.A100));
        addMachines(Fleet.A100, 5, Machine.State.SPARE);

        assertThat(plan().flavors()).containsExactly(Fleet.H100, Fleet.CPU);
        assertThat(plan().machines()).startsWith(new Batch(Fleet.A100, 15, true), new Batch(Fleet.A100, 1, false));
    }

    @Test
    void aRemovedPoolComesBackWithTheMachinesThatItWouldLack() {
        addTheFleet();
        pools.remove(Fleet.INFERENCE);
        change(
                Fleet.DETECTION,
                pool -> pool.setNodeCounts(NodeCounts.newBuilder().setCreating(1)));
        machines.removeIf(machine -> machine.getFlavor().equals(Fleet.H100.name()));
        addMachines(Fleet.H100, 8, Machine.State.IN_POOL);
        addMachines(Fleet.H100, 5, Machine.State.SPARE);
        machines.add(machines.remove(machines.size() - 1).toBuilder()
                .addFaults(Fault.getDefaultInstance())
                .build());

        assertThat(plan().pools()).containsExactly(Fleet.INFERENCE);
        assertThat(plan().machines()).containsExactly(new Batch(Fleet.H100, 3, true));
    }

    @Test
    void noJobGoesToAPoolThatIsUntaggedFrozenOrLeaving() {
        addTheFleet();
        change(Fleet.TRAINING, Pool.Builder::clearTags);
        change(Fleet.LEGACY, pool -> pool.setState(Pool.State.FROZEN));
        change(Fleet.INFERENCE, pool -> pool.setState(Pool.State.DELETING).clearResources());

        assertThat(plan().obstacles()).isEmpty();
        assertThat(plan().pools()).isEmpty();
        assertThat(plan().poolsInUse()).containsExactly(Fleet.DETECTION);
    }

    @Test
    void theUsersOwnThingsOfTheSameNamesAreInTheWay() {
        flavors.add(flavor(Fleet.A100).toBuilder().setSimulated(false).build());
        flavors.add(flavor(Fleet.CPU).toBuilder().setSize(Fleet.H100.size()).build());
        networks.add(Network.newBuilder()
                .setName("demo-fabric")
                .setCidr("10.0.0.0/8")
                .build());
        pools.put(Fleet.LEGACY, pool(Fleet.LEGACY));
        change(Fleet.LEGACY, pool -> pool.setResources(0, seats("mine", 1)));

        assertThat(plan().obstacles())
                .containsExactly(
                        "Flavor demo-a100 exists, and is not the demo's.",
                        "Flavor demo-cpu exists, and is not the demo's.",
                        "Network demo-fabric exists, and is not the demo's.",
                        "Pool demo-legacy exists in project default, and is not the demo's.");
    }

    @Test
    void aProjectThatIsOlderThanTheDemoIsTheUsers() {
        budgets.put("demo-vision", Budget.getDefaultInstance());

        assertThat(plan().obstacles()).containsExactly("Project demo-vision exists, and is not the demo's.");
    }

    @Test
    void theUsersBudgetIsKeptAndOneThatRefusesSeatsIsNotSpent() {
        budgets.put("default", BUDGET);
        assertThat(plan().addsBudget()).isFalse();
        assertThat(plan().obstacles()).isEmpty();

        budgets.put("default", BUDGET.toBuilder().setRefuseOverLimit(true).build());
        assertThat(plan().obstacles()).singleElement().asString().contains("budget of project default");

        addTheFleet();
        assertThat(plan().obstacles()).as("with no pool to add").isEmpty();
    }

    @Test
    void whatToTryFollowsEachPoolsPresentVerb() {
        addTheFleet();
        change(Fleet.TRAINING, pool -> pool.setRemovalVerb(RemovalVerb.DELETE));
        change(Fleet.INFERENCE, pool -> pool.setRemovalVerb(RemovalVerb.RELEASE));
        change(Fleet.LEGACY, pool -> pool.setRemovalVerb(RemovalVerb.UNSUBSCRIBE));

        assertThat(Suggestions.of(plan().present()))
                .satisfiesExactly(
                        line -> assertThat(line)
                                .contains("demo-training", "Delete")
                                .doesNotContain("red"),
                        line -> assertThat(line).contains("demo-inference", "Release"),
                        line -> assertThat(line).contains("demo-legacy", "Unsubscribe"));
    }

    private DemoPlan plan() {
        return new DemoPlan(new Present(flavors, machines, List.copyOf(pools.values()), networks, budgets));
    }

    private void addTheFleet() {
        for (DemoFlavor flavor : Fleet.FLAVORS) {
            flavors.add(flavor(flavor));
            addMachines(flavor, flavor.approved() + flavor.pending(), Machine.State.IN_POOL);
        }
        Fleet.POOLS.forEach(pool -> pools.put(pool, pool(pool)));
        networks.add(Network.newBuilder()
                .setName(Fleet.NETWORK)
                .setCidr("198.18.0.0/15")
                .build());
        budgets.put(Fleet.SECOND_PROJECT, Budget.getDefaultInstance());
    }

    private void addMachines(DemoFlavor flavor, int count, Machine.State state) {
        machines.addAll(Collections.nCopies(
                count,
                Machine.newBuilder().setFlavor(flavor.name()).setState(state).build()));
    }

    private void change(DemoPool pool, UnaryOperator<Pool.Builder> change) {
        pools.computeIfPresent(
                pool, (key, found) -> change.apply(found.toBuilder()).build());
    }

    private static Flavor flavor(DemoFlavor flavor) {
        return Flavor.newBuilder()
                .setName(flavor.name())
                .setSize(flavor.size())
                .setSimulated(true)
                .build();
    }

    private static Pool pool(DemoPool pool) {
        CreatePoolRequest request = pool.request(Instant.EPOCH);
        return Pool.newBuilder()
                .setProject(request.getProject())
                .setName(request.getName())
                .setState(Pool.State.RUNNING)
                .addAllResources(request.getResourcesList())
                .putAllTags(request.getTagsMap())
                .build();
    }

    private static PoolResource seats(String flavor, int count) {
        return PoolResource.newBuilder().setFlavor(flavor).setCount(count).build();
    }
}
