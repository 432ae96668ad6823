package io.tarn.cli.local;

import io.tarn.api.v1.Reason;
import io.tarn.cli.Failure;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Refusals;
import io.tarn.local.home.Layout;
import io.tarn.local.processes.ProcessTable;
import io.tarn.local.processes.ProcessTable.Entry;
import io.tarn.local.processes.ProcessTable.Health;
import io.tarn.local.processes.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits on an installation that is starting, and gives up as soon as one of its processes does. */
public final class Startup {
    public static final Duration FOR_A_STEP = Duration.ofMinutes(2);

    private static final Duration FOR_PROCESSES = Duration.ofMinutes(10);

    private final Layout home;
    private final ProcessTable table;
    private final Shell shell;
    private final Set<String> up = new HashSet<>();

    Startup(Layout home, Shell shell) {
        this.home = home;
        this.table = new ProcessTable(home);
        this.shell = shell;
    }

    void awaitProcesses(boolean announce) throws InterruptedException {
        if (!within(FOR_PROCESSES, () -> stillAwaited(announce).isEmpty())) {
            throw new Failure("After %d minutes these are still not up: %s; see their logs in %s."
                    .formatted(FOR_PROCESSES.toMinutes(), String.join(", ", stillAwaited(false)), home.logs()));
        }
    }

    /** Whether the condition came true in time. */
    public boolean within(Duration limit, BooleanSupplier condition) throws InterruptedException {
        return Waiting.until(limit, () -> {
            for (String failure : table.failures()) {
                throw new Failure(failure);
            }
            if (table.living(ProcessTable.SUPERVISOR).isEmpty()) {
                throw new Failure("The supervisor has stopped: see " + home.log(ProcessTable.SUPERVISOR) + ".");
            }
            return condition.getAsBoolean();
        });
    }

    /** Repeats a call while a service is unavailable, or refuses because it has yet to hear from another. */
    public <T> T patiently(Supplier<T> call, Reason... passing) throws InterruptedException {
        Set<Reason> reasons = EnumSet.of(Reason.UNAVAILABLE, passing);
        List<T> answer = new ArrayList<>();
        boolean answered = within(
                FOR_A_STEP,
                () -> Refusals.unless(reasons, call).map(answer::add).isPresent());
        return answered ? answer.get(0) : call.get();
    }

    private List<String> stillAwaited(boolean announce) {
        // Only once the supervisor has finished starting does the table list every process.
        if (table.find(ProcessTable.SUPERVISOR).filter(Entry::serving).isEmpty()) {
            return List.of(ProcessTable.SUPERVISOR);
        }
        List<Entry> entries = table.entries();
        for (Entry entry : entries) {
            if (!up.contains(entry.name()) && entry.health() == Health.UP) {
                up.add(entry.name());
                if (announce) {
                    shell.tell("  " + entry.name() + " is up");
                }
            }
        }
        return entries.stream()
                .map(Entry::name)
                .filter(name -> !up.contains(name))
                .toList();
    }
}
