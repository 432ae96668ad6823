package io.tarn.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.Timestamps;
import io.tarn.agent.identity.Identity;
import io.tarn.api.v1.DeleteNodesRequest;
import io.tarn.api.v1.DeleteNodesResponse;
import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.FlavorServiceGrpc;
import io.tarn.api.v1.JoinToken;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.MachineServiceGrpc;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolResource;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.Project;
import io.tarn.api.v1.ProjectServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.ResizePoolRequest;
import io.tarn.cli.CommandTest;
import io.tarn.cli.api.Api;
import io.tarn.contracts.Refusal;
import io.tarn.local.home.Layout;
import io.tarn.local.processes.Launch;
import io.tarn.local.processes.ProcessTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A home that was moved after a crash: its old machine is still in pool local, and still recorded as connected. */
class SetupTest extends CommandTest {
    private final Map<String, Machine> machines = new ConcurrentHashMap<>();
    private Layout home;

    @BeforeEach
    void moveTheHome() {
        home = new Layout(folder.resolve("home"));
        new ProcessTable(home)
                .startSupervisor(new Launch(List.of("sleep", "600"), Map.of(), folder), folder.resolve("log"));
        enrol(home.localAgent(), "old");
        machines.put("old", inPool(machine("old", now.get().minusSeconds(60))));
        machines.put("new", machine("new", now.get()));

        server.answer(ProjectServiceGrpc.getCreateProjectMethod(), request -> Project.getDefaultInstance());
        server.answer(MachineServiceGrpc.getCreateJoinTokenMethod(), request -> JoinToken.getDefaultInstance());
        server.answer(FlavorServiceGrpc.getGetFlavorMethod(), request -> Flavor.getDefaultInstance());
        server.answer(MachineServiceGrpc.getGetMachineMethod(), request -> {
            // The agent enrols afresh only once up has looked at the old machine.
            enrol(home.localAgent().resolve("set-aside-1"), "old");
            enrol(home.localAgent(), "new");
            return machines.get(request.getMachine());
        });
        server.answer(
                PoolServiceGrpc.getGetPoolMethod(),
                request -> Pool.newBuilder()
                        .setState(Pool.State.ABNORMAL)
                        .addResources(seats(1))
                        .build());
        server.answer(PoolServiceGrpc.getResizePoolMethod(), request -> {
            machines.put("new", inPool(machines.get("new")));
            return Pool.getDefaultInstance();
        });
        server.answer(PoolServiceGrpc.getDeleteNodesMethod(), request -> {
            if (server.requests(DeleteNodesRequest.class).size() == 1) {
                throw new Refusal(Reason.LAST_NODE, "The new node has not been heard of yet.");
            }
            machines.put("old", machine("old", now.get()));
            return DeleteNodesResponse.getDefaultInstance();
        });
    }

    @AfterEach
    void stopTheSupervisor() throws InterruptedException {
        new ProcessTable(home).stopAll();
    }

    @Test
    void theNewMachineTakesTheOldOnesPlaceOnce() throws InterruptedException {
        assertThat(setUp()).map(Machine::getId).contains("new");
        assertThat(setUp()).map(Machine::getId).contains("new");

        assertThat(server.requests(ResizePoolRequest.class))
                .flatExtracting(ResizePoolRequest::getResourcesList)
                .containsExactly(seats(2));
        assertThat(server.requests(DeleteNodesRequest.class))
                .hasSize(2)
                .allMatch(
                        request -> request.getForce() && request.getNodesList().equals(List.of("host-old")));
    }

    @Test
    void aPoolThatTheOldMachineHadLeftIsNotChanged() throws InterruptedException {
        machines.put("old", machine("old", now.get().minusSeconds(60)));

        assertThat(setUp()).isEmpty();
        assertThat(server.requests(ResizePoolRequest.class)).isEmpty();
    }

    private Optional<Machine> setUp() throws InterruptedException {
        try (Api api = new Api(signIns.localAdmin(), shell())) {
            return new Setup(home, api, new Startup(home, shell()), now.get()).run();
        }
    }

    private static void enrol(Path state, String machineId) {
        try {
            Identity.create().enrolledAs(machineId).save(Files.createDirectories(state));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Machine machine(String id, Instant lastSeen) {
        return Machine.newBuilder()
                .setId(id)
                .setName("host-" + id)
                .setFlavor("local")
                .setState(Machine.State.SPARE)
                .setConnected(true)
                .setLastSeenTime(Timestamps.fromMillis(lastSeen.toEpochMilli()))
                .build();
    }

    private static Machine inPool(Machine machine) {
        return machine.toBuilder()
                .setState(Machine.State.IN_POOL)
                .setProject("default")
                .setPool("local")
                .build();
    }

    private static PoolResource seats(int count) {
        return PoolResource.newBuilder().setFlavor("local").setCount(count).build();
    }
}
