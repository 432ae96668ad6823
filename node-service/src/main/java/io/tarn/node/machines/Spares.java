package io.tarn.node.machines;

import io.smallrye.mutiny.Uni;
import io.tarn.kit.Cidr;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.hibernate.reactive.mutiny.Mutiny;

/** The machines of one flavor that could fill a seat now: spare, connected, well, and wanted by nothing else. */
public final class Spares {
    private static final String FREE = """
            from MachineRow m where flavor = :flavor and state = SPARE and session is not null and heldFor is null
            and not exists (select 1 from ProvisioningRow p where p.machineId = m.id) order by name""";

    private final List<MachineRow> free;

    private Spares(List<MachineRow> free) {
        this.free = new ArrayList<>(free);
    }

    public static Uni<Spares> of(Mutiny.StatelessSession session, String flavor) {
        return session.createSelectionQuery(FREE, MachineRow.class)
                .setParameter("flavor", flavor)
                .getResultList()
                .map(rows -> new Spares(rows.stream()
                        .filter(machine -> machine.faults().isEmpty())
                        .filter(machine -> machine.health().getCordon().isEmpty())
                        .toList()));
    }

    /** An empty CIDR, here and below, is that of a pool on no network, which takes any machine. */
    public int countOn(String cidr) {
        return (int) free.stream().filter(isOn(cidr)).count();
    }

    /** Offers the machines of a network last, so that they are left for the seats that can have no other. */
    public void spareLast(String cidr) {
        Predicate<MachineRow> wanted = isOn(cidr);
        free.sort(Comparator.comparing(wanted::test));
    }

    public Optional<MachineRow> take(String cidr) {
        Optional<MachineRow> first = free.stream().filter(isOn(cidr)).findFirst();
        first.ifPresent(free::remove);
        return first;
    }

    private static Predicate<MachineRow> isOn(String cidr) {
        if (cidr.isEmpty()) {
            return machine -> true;
        }
        Cidr network = new Cidr(cidr);
        return machine -> machine.host().getAddressesList().stream().anyMatch(network::contains);
    }
}
