package io.tarn.node.sessions;

import static java.util.stream.Collectors.toSet;

import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.RunSpec;
import io.tarn.agent.v1.ServerMessage;
import io.tarn.agent.v1.Work;
import io.tarn.node.runs.RunRow;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Sends one agent what the rows say that it has yet to do. One look at the rows runs at a time, and a request that comes
 * meanwhile causes one more.
 */
final class Dispatch {
    private static final int MESSAGE_BYTES = 1 << 20;

    private final Consumer<ServerMessage> send;
    private final Consumer<Throwable> fail;
    private final Passes preparation;
    private final Passes runs;
    private volatile Set<String> startsSent = Set.of();
    private volatile Set<String> stopsSent = Set.of();

    Dispatch(
            PendingWork pending,
            String machineId,
            Abilities abilities,
            Consumer<ServerMessage> send,
            Consumer<Throwable> fail) {
        this.send = send;
        this.fail = fail;
        this.preparation = looks(pending.preparationOf(machineId).invoke(messages -> messages.forEach(send)));
        this.runs = looks(pending.runsOn(machineId)
                .chain(rows -> pending.specsOf(unsent(rows), abilities).invoke(specs -> sendNew(rows, specs))));
    }

    void sendPreparation() {
        preparation.request();
    }

    void sendRuns() {
        runs.request();
    }

    private List<RunRow> unsent(List<RunRow> pending) {
        return pending.stream()
                .filter(run -> run.stopCause == null && !startsSent.contains(run.id))
                .toList();
    }

    private void sendNew(List<RunRow> pending, Map<String, RunSpec> toStart) {
        Work.Builder work = Work.newBuilder();
        int bytes = 0;
        for (RunRow run : pending) {
            RunSpec spec = toStart.get(run.id);
            if (run.stopCause != null && !stopsSent.contains(run.id)) {
                work.addStop(run.id);
            } else if (spec != null) {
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

    private Passes looks(Uni<?> findAndSend) {
        return new Passes(over -> findAndSend.subscribe().with(sent -> over.run(), fail));
    }
}
