package io.tarn.node.provisioning;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.net.InetAddresses;
import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.Provision;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Signals;
import io.tarn.kit.store.Transaction;
import io.tarn.node.Inventory;
import io.tarn.node.machines.JoinTokenRow;
import io.tarn.node.machines.MachineRow;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Runs the programs that rows ask for, and stores how they ended. */
@Singleton
public final class Programs {
    private static final Logger LOG = Logger.getLogger(Programs.class);
    private static final Pattern PASSED_ON = Pattern.compile("PATH|HOME|LANG|TARN_PROVISIONER_.*");

    /** Covers a keeper's wait for the lock, and the time from TERM to KILL. */
    private static final Duration MARGIN = Duration.ofMinutes(1);

    private final Database database;
    private final Signals signals;
    private final ProvisionerSettings settings;
    private final Provisioner provisioner;
    private final ProgramFolder folder;
    private final Set<String> attended = ConcurrentHashMap.newKeySet();

    Programs(Database database, Signals signals, ProvisionerSettings settings, Provisionings provisionings) {
        this.database = database;
        this.signals = signals;
        this.settings = settings;
        this.provisioner = provisionings.provisioner();
        this.folder = new ProgramFolder(Path.of(settings.folder()), settings.timeout());
    }

    /** Completes once they have been handed to threads of their own. */
    public Uni<Void> startDue() {
        return database.read(session -> session.createSelectionQuery(
                                "from ProvisioningRow where byProgram and answerTime is null order by startTime",
                                ProvisioningRow.class)
                        .getResultList())
                .invoke(due -> inFairOrder(due).forEach(work -> {
                    if (attended.size() < settings.concurrency() && attended.add(work.id)) {
                        Thread thread = new Thread(() -> attend(work), "provisioner");
                        thread.setDaemon(true);
                        thread.start();
                    }
                }))
                .replaceWithVoid();
    }

    /** Operations take turns, so that a large one does not keep another pool's reboot waiting until its end. */
    private static List<ProvisioningRow> inFairOrder(List<ProvisioningRow> due) {
        Map<String, Integer> counts = new HashMap<>();
        Map<ProvisioningRow, Integer> ranks = new HashMap<>();
        due.forEach(work -> ranks.put(work, counts.merge(work.operationId, 1, Integer::sum)));
        return due.stream()
                .sorted(Comparator.comparing(work -> requireNonNull(ranks.get(work))))
                .toList();
    }

    private void attend(ProvisioningRow work) {
        try {
            run(work);
        } catch (IOException | InterruptedException | RuntimeException e) {
            LOG.warn("How a provisioning program ended could not be learnt or stored, and will be looked for again", e);
        } finally {
            attended.remove(work.id);
        }
    }

    /** Trouble with the folder fails the step only if no earlier start could have left a program running. */
    private void run(ProvisioningRow work) throws IOException, InterruptedException {
        String runner = null;
        try {
            String id = folder.id();
            runner = id;
            Optional<ProgramFolder.Invocation> claimed = database.transact(transaction -> claim(transaction, work, id))
                    .await()
                    .indefinitely();
            if (claimed.isPresent()) {
                folder.run(claimed.get()).ifPresent(result -> store(work, id, result));
            }
        } catch (IOException e) {
            if (work.claimTime != null) {
                throw e;
            }
            store(work, runner, ProgramFolder.Result.notRun(e.toString()));
        }
    }

    /** A lock file means nothing on another host, so a program that was started there is given all the time it could take. */
    private Uni<Optional<ProgramFolder.Invocation>> claim(
            Transaction transaction, ProvisioningRow seen, String runner) {
        Duration longest = settings.timeout().plus(MARGIN);
        return unanswered(transaction, seen).chain(found -> {
            ProvisioningRow work = found.orElse(null);
            if (work == null
                    || (work.claimTime != null
                            && !runner.equals(work.runner)
                            && transaction.now().isBefore(work.claimTime.plus(longest.multipliedBy(2))))) {
                return Uni.createFrom().item(Optional.empty());
            }
            return transaction
                    .session()
                    .get(MachineRow.class, work.machineId)
                    .invoke(machine -> work.claim(runner, machine, transaction.now()))
                    .chain(machine -> invocation(transaction, work, machine))
                    .call(() -> transaction.session().update(work));
        });
    }

    private Uni<Optional<ProgramFolder.Invocation>> invocation(
            Transaction transaction, ProvisioningRow work, MachineRow machine) {
        Optional<List<String>> command = provisioner.command(work.order(), machine.name);
        if (command.isEmpty()) {
            work.answer("No provisioning program is configured for this.", transaction.now());
            return Uni.createFrom().item(Optional.empty());
        }
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.keySet().removeIf(PASSED_ON.asMatchPredicate().negate());
        environment.put("TARN_MACHINE_ID", machine.id);
        environment.put(
                "TARN_MACHINE_ADDRESSES",
                machine.host().getAddressesList().stream()
                        .filter(InetAddresses::isInetAddress)
                        .collect(joining(" ")));
        environment.put("TARN_FLAVOR", machine.flavor);
        environment.put("TARN_OPERATION", work.operationId);
        Uni<?> withToken = work.action == Provision.Action.INSTALL_SYSTEM
                ? JoinTokenRow.issueFor(
                                transaction,
                                machine.id,
                                settings.timeout()
                                        .plus(settings.returnTimeout())
                                        .multipliedBy(2))
                        .invoke(token -> environment.put("TARN_JOIN_TOKEN", token))
                : Uni.createFrom().voidItem();
        return withToken.map(
                issued -> Optional.of(new ProgramFolder.Invocation(machine.id, work.id, command.get(), environment)));
    }

    /** Unless another replica has the work. */
    private void store(ProvisioningRow seen, @Nullable String runner, ProgramFolder.Result result) {
        database.transact(transaction -> unanswered(transaction, seen)
                        .map(found -> found.filter(work -> work.runner == null || work.runner.equals(runner)).stream()
                                .toList())
                        .invoke(own -> own.forEach(work -> work.answer(result.failure(), transaction.now())))
                        .call(transaction::update)
                        .chain(own -> Transaction.each(
                                own,
                                work -> TaskOutput.append(
                                        transaction, work.taskId, JoinTokenRow.redact(result.output()))))
                        .invoke(() -> signals.sendAfterCommit(transaction, Inventory.CHANGED)))
                .await()
                .indefinitely();
    }

    private static Uni<Optional<ProvisioningRow>> unanswered(Transaction transaction, ProvisioningRow seen) {
        return Inventory.lock(transaction)
                .chain(() -> transaction.session().get(ProvisioningRow.class, seen.machineId))
                .map(work -> Optional.ofNullable(work).filter(now -> now.id.equals(seen.id) && now.answerTime == null));
    }
}
