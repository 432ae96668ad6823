package io.tarn.node.sessions;

import static java.util.stream.Collectors.toSet;

import io.tarn.agent.v1.Prepare;
import io.tarn.agent.v1.RunSpec;
import io.tarn.agent.v1.ServerMessage;
import io.tarn.agent.v1.Work;
import io.tarn.kit.store.Database;
import io.tarn.node.nodes.SeatedMachine;
import io.tarn.node.runs.RunRow;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Sends one agent what the rows say that it has yet to do. One look at the rows runs at a time, and a request that comes
 * meanwhile causes one more.
 */
final class Dispatch {
    private static final int MESSAGE_BYTES = 1 << 20;

    private final Database database;
    private final String machineId;
    private final Consumer<ServerMessage> send;
    private final Consumer<Throwable> fail;
    private final AtomicInteger requests = new AtomicInteger();
    private volatile Set<String> startsSent = Set.of();
    private volatile Set<String> stopsSent = Set.of();

    Dispatch(Database database, String machineId, Consumer<ServerMessage> send, Consumer<Throwable> fail) {
        this.database = database;
        this.machineId = machineId;
        this.send = send;
        this.fail = fail;
    }

    void sendPreparation() {
        database.read(session -> SeatedMachine.ofMachines(session, List.of(machineId)))
                .subscribe()
                .with(
                        seated -> seated.stream()
                                .filter(each -> !each.node().prepared)
                                .map(each -> Prepare.newBuilder()
                                        .setNodeId(each.node().id)
                                        .setProject(each.seat().project))
                                .forEach(prepare -> send.accept(ServerMessage.newBuilder()
                                        .setPrepare(prepare)
                                        .build())),
                        fail);
    }

    void sendRuns() {
        if (requests.getAndIncrement() == 0) {
            look();
        }
    }

    private void look() {
        int served = requests.get();
        database.read(session -> RunRow.pendingOn(session, machineId))
                .invoke(this::sendNew)
                .subscribe()
                .with(
                        sent -> {
                            if (requests.addAndGet(-served) > 0) {
                                look();
                            }
                        },
                        fail);
    }

    private void sendNew(List<RunRow> pending) {
        Work.Builder work = Work.newBuilder();
        int bytes = 0;
        for (RunRow run : pending) {
            if (run.stopCause != null && !stopsSent.contains(run.id)) {
                work.addStop(run.id);
            } else if (run.stopCause == null && !startsSent.contains(run.id)) {
                RunSpec spec = run.spec();
                work.addStart(spec);
                bytes += spec.getSerializedSize();
            }
            if (bytes >= MESSAGE_BYTES) {
                sendWork(work.build());
                work.clear();
                bytes = 0;
            }
        }
        sendWork(work.build());
        startsSent = pending.stream().map(run -> run.id).collect(toSet());
        stopsSent = pending.stream()
                .filter(run -> run.stopCause != null)
                .map(run -> run.id)
                .collect(toSet());
    }

    void sendWork(Work work) {
        if (work.getStartCount() + work.getStopCount() > 0) {
            send.accept(ServerMessage.newBuilder().setWork(work).build());
        }
    }
}
