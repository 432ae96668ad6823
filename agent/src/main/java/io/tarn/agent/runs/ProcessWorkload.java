package io.tarn.agent.runs;

import io.tarn.agent.AgentException;
import io.tarn.agent.containers.Containers;
import io.tarn.agent.files.Housekeeping;
import io.tarn.agent.files.Transfers;
import io.tarn.agent.files.Uploads;
import io.tarn.agent.files.WorkFolder;
import io.tarn.agent.journal.Entry;
import io.tarn.agent.journal.Journal;
import io.tarn.agent.keeper.Launcher;
import io.tarn.agent.keeper.Scripts;
import io.tarn.agent.limits.Cgroups;
import io.tarn.agent.session.Gateway;
import io.tarn.agent.session.Loop;
import io.tarn.agent.session.Workload;
import io.tarn.agent.tunnels.Tunnels;
import io.tarn.agent.usage.Meters;
import io.tarn.agent.users.JobUsers;
import io.tarn.agent.v1.FilePiece;
import io.tarn.agent.v1.Hello;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.ReadFiles;
import io.tarn.agent.v1.Report;
import io.tarn.agent.v1.TunnelNews;
import io.tarn.agent.v1.TunnelOrder;
import io.tarn.agent.v1.Work;
import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.RunReading;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A real machine's runs. It only reads its journal until node-service has confirmed whose journal that is. */
public final class ProcessWorkload implements Workload, AutoCloseable {
    private final Loop loop;
    private final Gateway gateway;
    private final Parts parts;
    private final Consumer<String> log;
    private final Consumer<Throwable> failures;

    private @Nullable Working working;
    private String machineName = "";
    private Runnable news = () -> {};

    /** What it works with. */
    public record Parts(
            Journal journal,
            WorkFolder folders,
            Scripts scripts,
            JobUsers users,
            Timings timings,
            Cgroups cgroups,
            Optional<Containers> containers,
            Supplier<Host> host,
            Supplier<List<AcceleratorReading>> accelerators) {}

    private record Working(
            Runs runs,
            Launcher launcher,
            Uploads uploads,
            Transfers transfers,
            Tunnels tunnels,
            Housekeeping housekeeping,
            Meters meters) {}

    public ProcessWorkload(
            Loop loop, Gateway gateway, Parts parts, Consumer<String> log, Consumer<Throwable> failures) {
        this.loop = loop;
        this.gateway = gateway;
        this.parts = parts;
        this.log = log;
        this.failures = failures;
    }

    @Override
    public Collection<String> runIds() throws IOException {
        return working == null
                ? parts.journal().active().stream().map(Entry::runId).toList()
                : working.runs().ids();
    }

    @Override
    public void welcomed(String machineName, Runnable news) throws IOException {
        this.machineName = machineName;
        this.news = news;
        if (working == null) {
            working = assemble();
            working.runs().adopt();
            working.meters().start();
            working.housekeeping().keepFor(parts.timings().retention());
            loop.repeat(RunLog.TICK, working.runs()::lookForOutput);
        }
        working.transfers().expireAll();
    }

    @Override
    public void accept(Work work) throws IOException {
        working().runs().accept(work, machineName);
    }

    @Override
    public CompletableFuture<Void> prepare(String project) {
        return wipe(other -> !other.equals(project));
    }

    /** Stops these projects' runs. Completes, on any thread, when they have ended and their folders are gone. */
    public CompletableFuture<Void> wipe(Predicate<String> projects) {
        Housekeeping housekeeping = working().housekeeping();
        return working().runs().stopAllOf(projects).thenCompose(ended -> housekeeping.wipe(projects, ended));
    }

    @Override
    public void read(ReadFiles request, Consumer<FilePiece> answer) {
        working().transfers().read(request, answer);
    }

    @Override
    public Set<Hello.Ability> abilities() {
        return Set.of(Hello.Ability.TUNNELS, Hello.Ability.SECRETS);
    }

    @Override
    public void tunnel(TunnelOrder order, Consumer<TunnelNews> news) {
        working().tunnels().obey(order, news);
    }

    @Override
    public void disconnected() {
        if (working != null) {
            working.tunnels().closeAll();
        }
    }

    @Override
    public Report nextReport() throws IOException {
        return working().runs().nextReport();
    }

    @Override
    public void stored(Report report) throws IOException {
        working().runs().stored(report);
    }

    @Override
    public List<RunReading> measureRuns(List<AcceleratorReading> accelerators) {
        return working == null ? List.of() : working.meters().measure(accelerators);
    }

    @Override
    public List<String> holdersOf(AcceleratorReading accelerator) {
        return working == null ? List.of() : working.meters().holdersOf(accelerator);
    }

    /** After the loop has been closed. Jobs go on running. */
    @Override
    public void close() {
        if (working != null) {
            working.uploads().close();
            working.transfers().close();
            working.tunnels().closeAll();
            working.launcher().close();
            working.housekeeping().close();
            working.meters().close();
        }
    }

    private Working working() {
        return Objects.requireNonNull(working, "node-service sent work before its welcome");
    }

    private Working assemble() throws IOException {
        Journal journal = parts.journal();
        WorkFolder folders = parts.folders();
        Uploads uploads = new Uploads(gateway, folders.open());
        Launches launches = new Launches(
                parts.users(), folders, parts.cgroups(), parts.containers(), parts.host(), parts.accelerators(), log);
        Meters meters = new Meters(journal, log);
        Launcher launcher =
                Launcher.open(parts.scripts(), journal, parts.timings().grace(), new LauncherEvents());
        return new Working(
                new Runs(loop, journal, folders, launches, launcher, uploads, meters, () -> news.run()),
                launcher,
                uploads,
                new Transfers(
                        loop, parts.scripts(), folders, journal, parts.timings().transferExpiry()),
                new Tunnels(journal, launcher),
                new Housekeeping(folders, journal, log, failures),
                meters);
    }

    private final class LauncherEvents implements Launcher.Listener {
        @Override
        public void started(String runId) {
            loop.execute(() -> working().runs().started(runId));
        }

        @Override
        public void ended(String runId, Map<String, String> unwritten) {
            loop.execute(() -> working().runs().ended(runId, unwritten));
        }

        @Override
        public void failed(AgentException failure) {
            failures.accept(failure);
        }
    }
}
