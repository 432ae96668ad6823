package io.tarn.cli.machines;

import io.tarn.api.v1.Machine;
import io.tarn.api.v1.MachineCredential;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Table;
import io.tarn.contracts.Quantities;
import java.util.List;

/** Machines, for people. */
final class MachineViews {
    private MachineViews() {}

    /** With a column that says what is wrong, if anything is with one of these. */
    static Table<Machine> table(List<Machine> machines) {
        return machines.stream().allMatch(machine -> remark(machine).isEmpty())
                ? table()
                : table().column("COMMENT", machine -> Cells.shortened(remark(machine), 60));
    }

    private static String remark(Machine machine) {
        if (machine.getCredential().getRevoked()) {
            return "Its credential is revoked.";
        }
        return machine.getComment().isEmpty() && machine.getFaultsCount() > 0
                ? machine.getFaults(0).getMessage()
                : machine.getComment();
    }

    static Table<Machine> table() {
        return new Table<Machine>()
                .column("NAME", Machine::getName)
                .column("STATE", Machine::getState)
                .column("CONNECTED", machine -> machine.getConnected() ? "yes" : "no")
                .column("FLAVOR", Machine::getFlavor)
                .column(
                        "CPUS",
                        machine -> Quantities.formatMillis(machine.getSize().getCpuMillis()))
                .column(
                        "MEMORY",
                        machine -> Quantities.describeBytes(machine.getSize().getMemoryBytes()))
                .column("GPUS", machine -> machine.getSize().getAccelerators())
                .column("POOL", MachineViews::pool)
                .column("NOTES", machine -> Cells.marks(machine.getSimulated(), machine.getSingleUser()));
    }

    static Details details(Machine machine) {
        return new Details()
                .field("Name", machine.getName())
                .field("Id", machine.getId())
                .field("State", machine.getState())
                .field("Connected", machine.getConnected() ? "yes" : "no")
                .faults(machine.getFaultsList())
                .field("Comment", machine.getComment())
                .field("Notes", Cells.marks(machine.getSimulated(), machine.getSingleUser()))
                .field("Pool", pool(machine))
                .field("Flavor", machine.getFlavor())
                .size(machine.getSize())
                .field("Limits", machine.getEnforcement().getMessage())
                .field("Containers", machine.getContainerEngine())
                .devices(machine.getAcceleratorsList())
                .field("Driver", machine.getDriverVersion())
                .field("System", machine.getOperatingSystem())
                .fields("Addresses", machine.getAddressesList())
                .fields("Shared paths", machine.getSharedPathsList())
                .field("Enrolled", Cells.time(machine.getCreateTime()))
                .field("Credential", credential(machine.getCredential()))
                .field("Last seen", Cells.time(machine.getLastSeenTime()));
    }

    private static String credential(MachineCredential credential) {
        if (credential.getRevoked()) {
            return "revoked";
        }
        return credential.hasCreateTime()
                ? "from " + Cells.time(credential.getCreateTime())
                        + (credential.getRotationAsked() ? "; its agent has yet to rotate it" : "")
                : "";
    }

    private static String pool(Machine machine) {
        return machine.getPool().isEmpty() ? "" : machine.getProject() + "/" + machine.getPool();
    }
}
