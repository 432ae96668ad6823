package io.tarn.agent.session;

import io.tarn.agent.v1.FilePiece;
import io.tarn.agent.v1.Hello;
import io.tarn.agent.v1.ReadFiles;
import io.tarn.agent.v1.Report;
import io.tarn.agent.v1.TunnelNews;
import io.tarn.agent.v1.TunnelOrder;
import io.tarn.agent.v1.Work;
import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.RunReading;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A machine's runs, real or simulated, as its {@link Session} sees them. Called on the session's loop. */
public interface Workload {
    /** The runs whose end has not been stored. */
    Collection<String> runIds() throws IOException;

    /**
     * A session has begun. Before the first, the state may be a copy of another agent's, and nothing may be done to the
     * runs in it.
     *
     * @param news to be called, on the loop, whenever there may be more to report
     */
    void welcomed(String machineName, Runnable news) throws IOException;

    void accept(Work work) throws IOException;

    /**
     * Completes, on any thread, when every run that was told to stop has ended and nothing is left of other projects'
     * runs. Each call does all of that afresh.
     */
    CompletableFuture<Void> prepare(String project) throws IOException;

    /** Answers once, on any thread, unless the request cancels. */
    void read(ReadFiles request, Consumer<FilePiece> answer) throws IOException;

    /** What it can do that not every agent can. node-service fails a run that needs anything else, and says why. */
    default Set<Hello.Ability> abilities() {
        return Set.of();
    }

    /** If the order opens a tunnel, {@code news} takes all that there is to say of it, on any thread. */
    default void tunnel(TunnelOrder order, Consumer<TunnelNews> news) {
        if (order.hasOpen()) {
            news.accept(TunnelNews.newBuilder()
                    .setTunnelId(order.getTunnelId())
                    .setRefusal(Reason.AGENT_UNABLE)
                    .setMessage("The agent of the job's machine can neither run a command in a job nor forward a port.")
                    .build());
        }
    }

    /** The stream has ended, and with it all tunnels. */
    default void disconnected() {}

    /** What has not been stored yet, or as much of it as a report holds. Changes nothing. */
    Report nextReport() throws IOException;

    void stored(Report report) throws IOException;

    /**
     * What the running runs use, with averages since the last call. May be called before the first welcome.
     *
     * @param accelerators the devices' latest readings
     */
    default List<RunReading> measureRuns(List<AcceleratorReading> accelerators) {
        return List.of();
    }

    /** The running runs that hold this device. */
    default List<String> holdersOf(AcceleratorReading accelerator) {
        return List.of();
    }
}
