package io.tarn.node.machines;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.RevokeMachineCredentialRequest;
import io.tarn.api.v1.RotateMachineCredentialRequest;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Call;
import io.tarn.kit.store.Idempotency;
import io.tarn.kit.store.Signals;
import io.tarn.kit.store.Transaction;
import io.tarn.node.Inventory;
import io.tarn.node.nodes.Nodes;
import io.tarn.node.nodes.SeatedMachine;
import jakarta.inject.Singleton;
import java.util.List;

/** What a platform-admin does to a machine's credential. */
@Singleton
public final class CredentialCommands {
    private final Idempotency idempotency;
    private final Nodes nodes;
    private final Signals signals;

    CredentialCommands(Idempotency idempotency, Nodes nodes, Signals signals) {
        this.idempotency = idempotency;
        this.nodes = nodes;
        this.signals = signals;
    }

    /** The subject of the signal that the machine's credential has been revoked. */
    public static String revoked(String machineId) {
        return "revoked/" + machineId;
    }

    Uni<Machine> rotate(Call call, RotateMachineCredentialRequest request) {
        return idempotency.once(
                call,
                request,
                Machine.parser(),
                transaction -> load(transaction, request.getMachine())
                        .invoke(CredentialCommands::askForRotation)
                        .call(machine -> transaction.session().update(machine))
                        .chain(machine -> MachineQueries.withPool(transaction.session(), machine)));
    }

    private static void askForRotation(MachineRow machine) {
        if (machine.revoked || machine.host().getSimulated()) {
            throw new Refusal(
                    Reason.WRONG_MACHINE_STATE,
                    "Machine " + Refusal.quote(machine.name)
                            + (machine.revoked
                                    ? " has no credential to rotate: it was revoked."
                                    : " is simulated, and keeps the credential that it enrolled with."));
        }
        machine.rotationAsked = true;
    }

    /** Its node takes no job from now on, and loses its runs as any silent one does. */
    Uni<Machine> revoke(Call call, RevokeMachineCredentialRequest request) {
        return idempotency.once(
                call,
                request,
                Machine.parser(),
                transaction -> load(transaction, request.getMachine())
                        .invoke(machine -> {
                            machine.revoked = true;
                            machine.rotationAsked = false;
                            machine.session = null;
                            machine.stale = true;
                            machine.announce(transaction, call.trace());
                            signals.sendAfterCommit(transaction, revoked(machine.id));
                        })
                        .call(machine -> transaction.session().update(machine))
                        .call(machine -> JoinTokenRow.revokeFor(transaction, List.of(machine.id)))
                        .call(machine -> SeatedMachine.ofMachines(transaction.session(), List.of(machine.id))
                                .chain(seated -> nodes.refresh(transaction, seated, call.trace())))
                        .chain(machine -> MachineQueries.withPool(transaction.session(), machine)));
    }

    private static Uni<MachineRow> load(Transaction transaction, String nameOrId) {
        return Inventory.lock(transaction).chain(() -> MachineQueries.find(transaction.session(), nameOrId));
    }
}
