package io.tarn.node.machines;

import com.google.protobuf.Message;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.ApproveMachineRequest;
import io.tarn.api.v1.ChangeMachineFlavorRequest;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.RetireMachineRequest;
import io.tarn.api.v1.ReturnMachineRequest;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Requests;
import io.tarn.kit.rules.Names;
import io.tarn.kit.store.Idempotency;
import io.tarn.node.Comments;
import io.tarn.node.Inventory;
import io.tarn.node.nodes.Nodes;
import jakarta.inject.Singleton;
import java.util.Set;
import java.util.function.Consumer;

/** What a platform-admin does to machines that are in no pool. */
@Singleton
final class MachineCommands {
    private final Idempotency idempotency;
    private final Nodes nodes;

    MachineCommands(Idempotency idempotency, Nodes nodes) {
        this.idempotency = idempotency;
        this.nodes = nodes;
    }

    Uni<Machine> approve(Call call, ApproveMachineRequest request) {
        return change(
                call,
                request,
                Enrolment.optionalFlavor(request.getFlavor()),
                machine -> machine.become(
                        MachineStates.approved(machine.name, machine.state).orThrow(), ""));
    }

    Uni<Machine> giveBack(Call call, ReturnMachineRequest request) {
        return change(call, request, "", machine -> {
            machine.become(MachineStates.returned(machine.name, machine.state).orThrow(), "");
            machine.forgetMissingAccelerators();
        });
    }

    Uni<Machine> retire(Call call, RetireMachineRequest request) {
        String comment = Comments.checked(request.getComment());
        return change(
                call,
                request,
                "",
                machine -> machine.become(
                        MachineStates.retired(machine.name, machine.state).orThrow(), comment));
    }

    /** Unlike an approval, it makes no flavor. A replacement that held the machine looks for another spare. */
    Uni<Machine> changeFlavor(Call call, ChangeMachineFlavorRequest request) {
        return change(call, request, Names.flavor("flavor", request.getFlavor()), machine -> {
            machine.become(
                    MachineStates.outsidePools(machine.name, machine.state).orThrow(),
                    machine.heldFor == null ? machine.comment : "");
            machine.forgetMissingAccelerators();
        });
    }

    private Uni<Machine> change(Call call, Message request, String otherFlavor, Consumer<MachineRow> change) {
        return idempotency.once(
                call,
                request,
                Machine.parser(),
                transaction -> Inventory.lock(transaction)
                        .call(() -> request instanceof ChangeMachineFlavorRequest
                                ? KnownFlavors.require(transaction, otherFlavor)
                                : Uni.createFrom().voidItem())
                        .chain(() -> MachineQueries.find(transaction.session(), Requests.field(request, "machine")))
                        .invoke(change)
                        .call(machine -> otherFlavor.isEmpty()
                                ? Uni.createFrom().voidItem()
                                : KnownFlavors.assign(transaction, machine.host(), otherFlavor)
                                        .invoke(flavor -> machine.flavor = flavor))
                        .invoke(machine -> machine.announce(transaction, call.trace()))
                        .call(machine -> transaction.session().update(machine))
                        .call(machine -> nodes.fillSeats(transaction, Set.of(machine.flavor), call.trace()))
                        .map(MachineRow::toProto));
    }
}
