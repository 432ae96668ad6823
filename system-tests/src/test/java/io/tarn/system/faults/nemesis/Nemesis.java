package io.tarn.system.faults.nemesis;

import static io.tarn.kit.testing.Patience.eventually;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.local.home.Layout;
import io.tarn.local.processes.ProcessId;
import io.tarn.local.processes.ProcessTable;
import io.tarn.system.faults.history.Fault;
import io.tarn.system.harness.Installation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/**
 * Brings a seed's faults on an installation. Kills follow one another, each once the last victim serves again. Pauses and
 * cuts do the same beside them, so two processes are often out at once.
 */
public final class Nemesis {
    private static final Duration LONGEST_RESTART = Duration.ofMinutes(5);

    /** The installation's own agent has no part in the work. */
    private static final Set<String> SPARED = Set.of(ProcessTable.SUPERVISOR, "agent");

    private final Installation tarn;
    private final Map<String, Victim> victims = new TreeMap<>();
    private final Map<String, Link> links = new TreeMap<>();
    private final Queue<Fault> faults = new ConcurrentLinkedQueue<>();

    public Nemesis(Installation tarn, List<RealAgent> agents) {
        this.tarn = tarn;
        ProcessTable table = new ProcessTable(new Layout(tarn.home));
        table.entries().stream()
                .map(ProcessTable.Entry::name)
                .filter(name -> !SPARED.contains(name))
                .forEach(name -> victims.put(name, new Supervised(table, name)));
        for (RealAgent agent : agents) {
            String name = "agent-" + (links.size() + 1);
            victims.put(name, agent);
            links.put(name, agent.link);
        }
    }

    /** Those that are over. */
    public List<Fault> faults() {
        return List.copyOf(faults);
    }

    /** Returns once every victim is back. */
    public void strike(Random random, int count) throws InterruptedException, ExecutionException {
        List<Plan.Step> plan = Plan.of(random, List.copyOf(victims.keySet()), List.copyOf(links.keySet()), count);
        List<Callable<Void>> lanes =
                plan.stream().collect(groupingBy(step -> step.kind() == Fault.Kind.KILL)).values().stream()
                        .<Callable<Void>>map(steps -> () -> follow(steps))
                        .toList();
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<Void> lane : threads.invokeAll(lanes)) {
                lane.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    private Void follow(List<Plan.Step> steps) throws InterruptedException {
        for (Plan.Step step : steps) {
            Thread.sleep(step.restBefore());
            Victim victim = victims.get(step.target());
            synchronized (victim) {
                faults.add(
                        switch (step.kind()) {
                            case KILL -> kill(step, victim);
                            case PAUSE -> pause(step, victim);
                            case CUT -> cut(step, links.get(step.target()));
                        });
            }
        }
        return null;
    }

    private Fault kill(Plan.Step step, Victim victim) {
        long start = System.currentTimeMillis();
        ProcessId killed = victim.process();
        List<ProcessId> stopped = stop(victim);
        signal("KILL", stopped);
        eventually(() -> assertThat(stopped).noneMatch(ProcessId::isAlive));
        victim.restart();
        Awaitility.await(step.target() + " to serve again")
                .atMost(LONGEST_RESTART)
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .until(() -> victim.servesInPlaceOf(killed));
        return endingNow(step, start);
    }

    private Fault pause(Plan.Step step, Victim victim) throws InterruptedException {
        List<ProcessId> stopped = stop(victim);
        try {
            long start = System.currentTimeMillis();
            Thread.sleep(step.millis());
            return endingNow(step, start);
        } finally {
            signal("CONT", stopped);
        }
    }

    private static Fault cut(Plan.Step step, Link link) throws InterruptedException {
        link.cut();
        try {
            long start = System.currentTimeMillis();
            Thread.sleep(step.millis());
            return endingNow(step, start);
        } finally {
            link.mend();
        }
    }

    private static Fault endingNow(Plan.Step step, long start) {
        return new Fault(step.kind(), step.target(), start, System.currentTimeMillis());
    }

    private List<ProcessId> stop(Victim victim) {
        List<ProcessId> first = List.of(victim.process());
        signal("STOP", first);
        List<ProcessId> helpers = victim.helpers();
        signal("STOP", helpers);
        return Stream.concat(helpers.stream(), first.stream()).toList();
    }

    /** A pid counts only while its process has the start time that was recorded. One may end before its signal comes. */
    private void signal(String name, List<ProcessId> processes) {
        String[] pids = processes.stream()
                .filter(ProcessId::isAlive)
                .map(process -> Long.toString(process.pid()))
                .toArray(String[]::new);
        if (pids.length > 0) {
            tarn.shell("kill -s " + name + " \"$@\" || true", pids);
        }
    }
}
