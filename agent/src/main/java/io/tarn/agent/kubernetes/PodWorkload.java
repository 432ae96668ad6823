package io.tarn.agent.kubernetes;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.fabric8.kubernetes.api.model.Pod;
import io.tarn.agent.journal.Entry;
import io.tarn.agent.journal.Journal;
import io.tarn.agent.runs.Unreported;
import io.tarn.agent.session.Workload;
import io.tarn.agent.v1.FilePiece;
import io.tarn.agent.v1.Health;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.ReadFiles;
import io.tarn.agent.v1.Report;
import io.tarn.agent.v1.RunEnd;
import io.tarn.agent.v1.RunEnd.Cause;
import io.tarn.agent.v1.RunSpec;
import io.tarn.agent.v1.Work;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** One node's runs. It touches no pod until node-service has confirmed whose journal this is. */
final class PodWorkload implements Workload {
    private final Services services;
    private final NodeView view;
    private final Journal journal;
    private final Supplier<Host> host;
    private final PodRun.Site site = new OwnSite();
    private final Unreported unreported = new Unreported();

    /** By the name of their pod. */
    private final Map<String, PodRun> runs = new LinkedHashMap<>();

    private final Set<String> straysBeingDeleted = new HashSet<>();
    private final List<CompletableFuture<Void>> wipes = new ArrayList<>();
    private String machineName = "";
    private Runnable news = () -> {};
    private boolean welcomed;
    private boolean connected;

    PodWorkload(Services services, NodeView view, Journal journal, Supplier<Host> host) throws IOException {
        this.services = services;
        this.view = view;
        this.journal = journal;
        this.host = host;
        for (Entry entry : journal.active()) {
            add(entry.runId(), entry.values());
            entry.start().ifPresent(start -> unreported.started(entry.runId(), start));
        }
    }

    @Override
    public Collection<String> runIds() {
        return runs.values().stream().map(run -> run.record.id).toList();
    }

    @Override
    public void welcomed(String machineName, Runnable news) throws IOException {
        this.machineName = machineName;
        this.news = news;
        connected = true;
        if (!welcomed) {
            welcomed = true;
            view.onOwnPod((pod, deleted) -> services.loop().execute(() -> see(pod, deleted)));
            for (Pod pod : view.ownPods()) {
                see(pod, false);
            }
        }
    }

    @Override
    public void disconnected() {
        connected = false;
    }

    @Override
    public void accept(Work work) throws IOException {
        // Stops come first, so that a run in both lists never starts.
        for (String id : work.getStopList()) {
            PodRun known = runs.get(RunPod.name(id));
            if (known != null) {
                known.stop(Cause.STOPPED, "");
            } else if (isNew(id)) {
                add(id, Map.of()).refuse(Cause.STOPPED, "");
            }
        }
        Map<PodRun, RunSpec> journalled = new LinkedHashMap<>();
        for (RunSpec spec : work.getStartList()) {
            if (isNew(spec.getRunId())) {
                PodRun run = add(spec.getRunId(), Map.of());
                run.record.assigned(spec, Instant.now());
                journalled.put(run, spec);
            }
        }
        journal.sync();
        for (Map.Entry<PodRun, RunSpec> each : journalled.entrySet()) {
            start(each.getKey(), each.getValue());
        }
    }

    private void start(PodRun run, RunSpec spec) throws IOException {
        Optional<String> refusal = Unsupported.in(spec, services.pods());
        boolean open = view.node()
                .map(NodeOffer::health)
                .filter(Health.getDefaultInstance()::equals)
                .isPresent();
        if (refusal.isPresent()) {
            run.refuse(Cause.START_FAILED, refusal.get());
        } else if (open) {
            run.create(RunPod.of(spec, new RunPod.Place(host.get(), view.tag(), machineName), services.pods()));
        } else {
            run.refuse(Cause.LOST, "Its node had just stopped taking pods.");
        }
    }

    @Override
    public CompletableFuture<Void> prepare(String project) throws IOException {
        return wipe(other -> !other.equals(project));
    }

    /** Stops these projects' runs. Completes when no pod is left of a run that is ending. Its files go with a pod. */
    CompletableFuture<Void> wipe(Predicate<String> projects) throws IOException {
        for (PodRun run : runs.values()) {
            if (projects.test(run.record.project())) {
                run.stop(Cause.STOPPED, "");
            }
        }
        CompletableFuture<Void> done = new CompletableFuture<>();
        wipes.add(done);
        return done;
    }

    @Override
    public void read(ReadFiles request, Consumer<FilePiece> answer) {
        if (!request.getCancel()) {
            answer.accept(FilePiece.newBuilder()
                    .setTransferId(request.getTransferId())
                    .setFailure(FilePiece.Failure.UNREADABLE)
                    .setMessage("On Kubernetes a job's files cannot be copied: they are in its pod, and go with it.")
                    .build());
        }
    }

    @Override
    public Report nextReport() throws IOException {
        return unreported.next();
    }

    @Override
    public void stored(Report report) throws IOException {
        unreported.stored(report);
        for (RunEnd end : report.getEndedList()) {
            requireNonNull(runs.remove(RunPod.name(end.getRunId()))).logCopy.deleteMark();
            journal.markStored(end.getRunId());
        }
    }

    boolean isIdle() {
        return runs.values().stream().allMatch(PodRun::hasEnded);
    }

    Set<Integer> heldAccelerators() {
        return runs.values().stream()
                .filter(run -> !run.hasEnded())
                .flatMap(run -> run.record.accelerators().stream())
                .collect(toSet());
    }

    void lookForOutput() {
        if (unreported.hasOutput()) {
            news.run();
        }
    }

    /** Does what time alone has made due, and tries again what has failed. */
    void advance() throws IOException {
        if (!welcomed) {
            return;
        }
        for (PodRun run : runs.values()) {
            run.advance();
        }
        List<Pod> strays = view.ownPods().stream().filter(this::isStray).toList();
        // Without the session, they may be the pods of an agent that has it, as one that was given a copy of the state.
        if (connected) {
            strays.forEach(this::deleteStray);
        }
        if (strays.stream().allMatch(PodStates::isOver)
                && runs.values().stream().allMatch(run -> run.hasEnded() || !run.record.isEnding())) {
            wipes.forEach(wipe -> wipe.complete(null));
            wipes.clear();
        }
    }

    /** As is one whose creation took effect only after its run had been given up. */
    private boolean isStray(Pod pod) {
        PodRun run = runs.get(pod.getMetadata().getName());
        return run == null || run.hasEnded();
    }

    private void deleteStray(Pod pod) {
        String name = pod.getMetadata().getName();
        if (pod.getMetadata().getDeletionTimestamp() == null && straysBeingDeleted.add(name)) {
            var unused = services.cluster()
                    .delete(name)
                    .whenComplete((done, failure) -> services.loop().execute(() -> straysBeingDeleted.remove(name)));
        }
    }

    private void see(Pod pod, boolean deleted) throws IOException {
        PodRun run = runs.get(pod.getMetadata().getName());
        if (run != null) {
            run.see(pod, deleted);
        }
    }

    private boolean isNew(String id) {
        return Journal.isRunId(id) && !runs.containsKey(RunPod.name(id)) && !journal.isStored(id);
    }

    private PodRun add(String id, Map<String, String> journalled) throws IOException {
        Path log = journal.logFolder().resolve(id);
        PodRun run = new PodRun(site, new RunRecord(journal, id, journalled), new LogCopy(log));
        runs.put(run.podName, run);
        unreported.add(id, log);
        return run;
    }

    private final class OwnSite implements PodRun.Site {
        private String lastNotice = "";

        @Override
        public Services services() {
            return services;
        }

        @Override
        public boolean isWatched(String podName) {
            return view.has(podName);
        }

        @Override
        public boolean isNodeDown() {
            return view.node().filter(NodeOffer::isReady).isEmpty();
        }

        @Override
        public void started(String runId, Instant time) {
            unreported.started(runId, time);
            news.run();
        }

        @Override
        public void ended(RunEnd end) {
            unreported.ended(end);
            news.run();
        }

        @Override
        public void notice(String sentence) {
            if (!sentence.equals(lastNotice)) {
                lastNotice = sentence;
                services.log().accept(machineName + ": " + sentence);
            }
        }
    }
}
