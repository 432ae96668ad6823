package io.tarn.node.provisioning;

import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.Provision;
import io.tarn.api.v1.Machine;
import io.tarn.kit.api.Trace;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Signals;
import io.tarn.kit.store.Transaction;
import io.tarn.node.Inventory;
import io.tarn.node.health.GatewayContactRow;
import io.tarn.node.health.Hearing;
import io.tarn.node.machines.JoinTokenRow;
import io.tarn.node.machines.MachineRow;
import io.tarn.node.nodes.Nodes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.reactive.mutiny.Mutiny;

/** Begins, judges and ends work on machines. What takes a transaction needs the {@link Inventory} lock. */
@Singleton
public final class Provisionings {
    private static final String ABANDONED = """
            select p, m from ProvisioningRow p join MachineRow m on m.id = p.machineId
            where not exists (select 1 from TaskRow t where t.id = p.taskId and t.state = RUNNING)""";

    private final Database database;
    private final Nodes nodes;
    private final Signals signals;
    private final Verdict.Patience patience;
    private final Provisioner provisioner;

    Provisionings(Database database, Nodes nodes, Signals signals, ProvisionerSettings settings) {
        this.database = database;
        this.nodes = nodes;
        this.signals = signals;
        this.provisioner = configured(settings);
        this.patience = new Verdict.Patience(settings.timeout(), settings.returnTimeout());
    }

    public Provisioner provisioner() {
        return provisioner;
    }

    private static Provisioner configured(ProvisionerSettings settings) {
        Map<Provision.Action, String> programs = new EnumMap<>(Provision.Action.class);
        settings.reboot().ifPresent(program -> programs.put(Provision.Action.REBOOT, program));
        settings.installSystem().ifPresent(program -> programs.put(Provision.Action.INSTALL_SYSTEM, program));
        settings.installDriver().ifPresent(program -> programs.put(Provision.Action.INSTALL_DRIVER, program));
        return new Provisioner(programs);
    }

    public Duration timeForWork() {
        return patience.forWork();
    }

    public Verdict judge(ProvisioningRow work, MachineRow machine, Hearing hearing) {
        return Verdict.of(
                work.attempt(),
                new Verdict.Witness(machine.host(), machine.session != null, machine.stale, machine.lost),
                patience,
                hearing);
    }

    public Uni<Void> begin(Transaction transaction, List<ProvisioningRow> work) {
        work.forEach(each -> signals.sendAfterCommit(transaction, Nodes.seated(each.machineId)));
        return transaction.insert(work);
    }

    public Uni<Void> end(Transaction transaction, List<ProvisioningRow> work) {
        return work.isEmpty()
                ? Uni.createFrom().voidItem()
                : JoinTokenRow.revokeFor(
                                transaction,
                                work.stream().map(each -> each.machineId).toList())
                        .chain(() -> transaction.delete(work));
    }

    /** Sees through the work on machines that have left their pools meanwhile. One on which it fails is quarantined. */
    public Uni<Void> settleAbandoned() {
        return database.read(Provisionings::abandoned)
                .chain(any -> any.isEmpty()
                        ? Uni.createFrom().voidItem()
                        : database.transact(transaction -> Inventory.lock(transaction)
                                .chain(() -> GatewayContactRow.hearing(transaction.session()))
                                .chain(hearing -> abandoned(transaction.session())
                                        .chain(all -> Transaction.each(
                                                all,
                                                each -> settle(
                                                        transaction,
                                                        (ProvisioningRow) each[0],
                                                        (MachineRow) each[1],
                                                        hearing))))));
    }

    private static Uni<List<Object[]>> abandoned(Mutiny.StatelessSession session) {
        return session.createSelectionQuery(ABANDONED, Object[].class).getResultList();
    }

    private Uni<Void> settle(Transaction transaction, ProvisioningRow work, MachineRow machine, Hearing hearing) {
        Verdict verdict = judge(work, machine, hearing);
        if (verdict instanceof Verdict.Pending) {
            return Uni.createFrom().voidItem();
        }
        Trace trace = Trace.start();
        if (verdict instanceof Verdict.Failed failed && machine.state == Machine.State.SPARE) {
            machine.become(
                    Machine.State.QUARANTINED,
                    "It left its pool in the middle of work that then failed. " + failed.cause());
            machine.announce(transaction, trace);
            return end(transaction, List.of(work))
                    .chain(() -> transaction.session().update(machine));
        }
        return end(transaction, List.of(work)).chain(() -> nodes.fillSeats(transaction, Set.of(machine.flavor), trace));
    }
}
