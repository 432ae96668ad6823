package io.tarn.node;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.agent.v1.RunEnd;
import io.tarn.api.v1.Fault;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeProgress;
import io.tarn.api.v1.Operation;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.RebootNodesRequest;
import io.tarn.api.v1.ResetNodesRequest;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.SeatEmptied;
import io.tarn.kit.store.Database;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.ServiceProbe;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code -Dhistories=N} runs more. */
@QuarkusTest
@QuarkusTestResource(RealServers.class)
class RandomOperationsTest extends PoolFixture {
    private static final int STEPS = 120;

    @Inject
    Database database;

    static IntStream seeds() {
        // In these two a removed machine comes back as a new node, and is given an operation at once.
        return IntStream.concat(IntStream.of(8, 9), IntStream.range(0, Integer.getInteger("histories", 0)))
                .distinct();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noMachineIsInTwoSeatsNoNodeIsInTwoOperationsAndTheEventsAddUp(int seed) {
        Random random = new Random(seed);
        pool.grow(10);
        pool.addMachine();
        pool.heal(random.nextBoolean(), random.nextInt(2));

        for (int step = 0; step < STEPS; step++) {
            assertThat(outcomeOf(() -> act(random))).isNotEqualTo(Reason.INTERNAL);
            List<Operation> running = until(() -> pool.listOperations(Operation.State.RUNNING), any -> true);
            assertThat(running)
                    .flatMap(Operation::getNodesList)
                    .filteredOn(node -> node.getState() == Operation.State.RUNNING)
                    .map(NodeProgress::getNode)
                    .doesNotHaveDuplicates();
        }

        eventually(this::comeToRest);
        assertThat(pool.machines.keySet())
                .map(pool::machine)
                .allSatisfy(machine -> assertThat(machine.getComment()).doesNotContain("held"));
    }

    private void act(Random random) {
        List<Node> nodes = new ArrayList<>(pool.nodes());
        Collections.shuffle(nodes, random);
        String[] some =
                nodes.stream().limit(1 + random.nextInt(3)).map(Node::getName).toArray(String[]::new);
        FakeMachine machine = List.copyOf(pool.machines.values()).get(random.nextInt(pool.machines.size()));
        switch (random.nextInt(19)) {
            case 0, 1 -> pool.replace(some[0]);
            case 2 ->
                pool.operations.resetNodes(pool.about(ResetNodesRequest.newBuilder(), some)
                        .setForce(true)
                        .setMaxCount(2)
                        .build());
            case 3 ->
                pool.operations.rebootNodes(pool.about(RebootNodesRequest.newBuilder(), some)
                        .setDrain(true)
                        .build());
            case 4 -> pool.upgrade("580." + random.nextInt(3), some);
            case 5 -> pool.drain(some);
            case 6 -> pool.resume(some);
            case 7 ->
                pool.listOperations(Operation.State.RUNNING).stream()
                        .findFirst()
                        .ifPresent(pool::cancel);
            case 8 -> {
                pool.remove(nodes.get(0));
                pool.openSeat();
            }
            case 9 -> pool.assign(some[0], 1000);
            case 10 -> machine.runs.forEach(run -> machine.end(run, RunEnd.Cause.EXITED));
            case 11 -> machine.report(random.nextBoolean() ? new Fault[] {HOT} : new Fault[0]);
            case 12 -> machine.obeys = !machine.obeys;
            case 13 -> machine.failure = random.nextInt(3) == 0 ? "It broke." : "";
            case 14 -> machine.reboot();
            case 15 -> pool.giveBack(machine.name);
            case 16 -> clock.skip(Duration.ofMinutes(random.nextInt(100)));
            case 17 -> pool.addMachine();
            default -> crash();
        }
    }

    /** All that node-service has in memory is its agents' streams and its open transactions. */
    private void crash() {
        database.transact(transaction -> transaction.select("select pg_terminate_backend(pid) from pg_stat_activity"
                        + " where datname = current_database() and usename = current_user"
                        + " and pid <> pg_backend_pid() and xact_start is not null"))
                .await()
                .indefinitely();
        pool.machines.values().forEach(FakeMachine::connect);
    }

    private void comeToRest() {
        pool.heal(false, 0);
        for (FakeMachine machine : pool.machines.values()) {
            machine.obeys = true;
            machine.carryOn();
            machine.runs.forEach(run -> machine.end(run, RunEnd.Cause.EXITED));
            if (!machine.isConnected()) {
                machine.connect();
            }
        }
        pool.listOperations(Operation.State.RUNNING).stream()
                .filter(each -> each.getType() == Operation.Type.REPLACE)
                .forEach(pool::cancel);
        assertThat(pool.listOperations(Operation.State.RUNNING)).isEmpty();

        List<Node> nodes = pool.nodes();
        assertThat(nodes).map(Node::getOperation).containsOnly("");
        assertThat(nodes).map(Node::getState).isSubsetOf(Node.State.AVAILABLE, Node.State.PAUSED, Node.State.ABNORMAL);
        assertThat(seatsByEvents())
                .isEqualTo(nodes.stream()
                        .collect(toMap(Node::getSeat, node -> List.of(node.getName(), node.getState()))));
        assertThat(pool.machines.keySet())
                .filteredOn(name -> pool.machine(name).getState() == Machine.State.IN_POOL)
                .containsExactlyInAnyOrderElementsOf(
                        nodes.stream().map(Node::getName).toList());
    }

    /** Replays what the other services were told, and fails if a machine was ever in two seats. */
    private Map<String, List<Object>> seatsByEvents() {
        Map<String, List<Object>> seats = new HashMap<>();
        for (Message event : ServiceProbe.of(url)
                .heardOnce(pool.id, NodeChanged.getDefaultInstance(), SeatEmptied.getDefaultInstance())) {
            if (event instanceof NodeChanged node) {
                seats.put(node.getSeatId(), List.of(node.getName(), node.getState()));
            } else {
                seats.remove(((SeatEmptied) event).getSeatId());
            }
            assertThat(seats.values()).map(seat -> seat.get(0)).doesNotHaveDuplicates();
        }
        return seats;
    }
}
