package io.tarn.node.nodes;

import io.smallrye.mutiny.Uni;
import io.tarn.kit.store.Transaction;
import io.tarn.node.machines.Spares;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.hibernate.reactive.mutiny.Mutiny;

/** Pairs the unfilled seats of one flavor with spare machines on their networks. */
final class Vacancies {
    private Vacancies() {}

    /** Saves nothing. */
    static Uni<List<SeatedMachine>> match(Mutiny.StatelessSession session, String flavor, Instant now) {
        return session.createSelectionQuery(
                        "select distinct cidr from SeatRow where flavor = :flavor and not filled", String.class)
                .setParameter("flavor", flavor)
                .getResultList()
                .chain(networks -> networks.isEmpty()
                        ? Uni.createFrom().item(List.of())
                        : Spares.of(session, flavor)
                                .chain(spares -> candidates(session, flavor, networks, spares)
                                        .map(seats -> pair(seats, spares, now))));
    }

    private static Uni<List<SeatRow>> candidates(
            Mutiny.StatelessSession session, String flavor, List<String> networks, Spares spares) {
        List<SeatRow> seats = new ArrayList<>();
        networks.forEach(spares::spareLast);
        return Transaction.each(
                        networks.stream()
                                .filter(cidr -> spares.countOn(cidr) > 0)
                                .toList(),
                        cidr -> session.createSelectionQuery(
                                        "from SeatRow where flavor = :flavor and cidr = :cidr and not filled order by frozen, openTime",
                                        SeatRow.class)
                                .setParameter("flavor", flavor)
                                .setParameter("cidr", cidr)
                                .setMaxResults(spares.countOn(cidr))
                                .getResultList()
                                .invoke(seats::addAll))
                .replaceWith(seats);
    }

    private static List<SeatedMachine> pair(List<SeatRow> seats, Spares spares, Instant now) {
        seats.sort(Comparator.<SeatRow, Boolean>comparing(seat -> seat.frozen).thenComparing(seat -> seat.openTime));
        List<SeatedMachine> matched = new ArrayList<>();
        for (SeatRow seat : seats) {
            spares.take(seat.cidr)
                    .ifPresent(
                            machine -> matched.add(new SeatedMachine(new NodeRow(seat, machine, now), machine, seat)));
        }
        return matched;
    }
}
