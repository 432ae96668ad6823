package io.tarn.node.machines;

import io.tarn.api.v1.Machine;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.rules.Rule;

/** The state that a platform-admin's command gives a machine. */
@Rule
final class MachineStates {
    private MachineStates() {}

    static Decision<Machine.State> approved(String machine, Machine.State state) {
        return state == Machine.State.PENDING
                ? Decision.accept(Machine.State.SPARE)
                : refuse(Reason.MACHINE_NOT_PENDING, machine, state, ", and needs no approval.");
    }

    static Decision<Machine.State> returned(String machine, Machine.State state) {
        return state == Machine.State.QUARANTINED || state == Machine.State.RETIRED
                ? Decision.accept(Machine.State.SPARE)
                : refuse(
                        Reason.WRONG_MACHINE_STATE,
                        machine,
                        state,
                        ". Only a QUARANTINED or RETIRED machine can be returned.");
    }

    static Decision<Machine.State> retired(String machine, Machine.State state) {
        return outsidePools(machine, state).map(free -> Machine.State.RETIRED);
    }

    static Decision<Machine.State> outsidePools(String machine, Machine.State state) {
        return state == Machine.State.IN_POOL
                ? refuse(Reason.WRONG_MACHINE_STATE, machine, state, ". Replace or remove its node first.")
                : Decision.accept(state);
    }

    private static Decision<Machine.State> refuse(Reason reason, String machine, Machine.State state, String rest) {
        return Decision.refuse(
                new Refusal(reason, "Machine " + Refusal.quote(machine) + " is " + state + rest).with("state", state));
    }
}
