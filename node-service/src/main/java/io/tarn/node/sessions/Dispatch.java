package io.tarn.node.sessions;

import static java.util.stream.Collectors.toSet;

import io.tarn.agent.v1.Prepare;
import io.tarn.agent.v1.RunSpec;
import io.tarn.agent.v1.ServerMessage;
import io.tarn.agent.v1.Work;
import io.tarn.kit.store.Database;
import io.tarn.node.provisioning.ProvisioningRow;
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
    private static final String PREPARATIONS = """
            select n.id, s.project from NodeRow n join SeatRow s on s.id = n.seatId where n.machineId = :machine and not n.prepared
            union select heldFor, heldProject from MachineRow where id = :machine and heldFor is not null and not heldReady""";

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

    /** What the agent has to do to the machine itself. */
    void sendPreparation() {
        database.read(session -> session.createSelectionQuery(PREPARATIONS, Object[].class)
                        .setParameter("machine", machineId)
                        .getResultList()
                        .invoke(rows -> rows.forEach(row -> send.accept(ServerMessage.newBuilder()
                                .setPrepare(Prepare.newBuilder()
                                        .setNodeId((String) row[0])
                                        .setProject((String) row[1]))
                                .build())))
                        .chain(() -> session.get(ProvisioningRow.class, machineId)))
                .subscribe()
                .with(
                        asked -> {
                            if (asked != null && asked.awaitsAgent()) {
                                send.accept(ServerMessage.newBuilder()
                                        .setProvision(asked.order())
                                        .build());
                            }
                        },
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
