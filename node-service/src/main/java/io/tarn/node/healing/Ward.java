package io.tarn.node.healing;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.smallrye.mutiny.Uni;
import io.tarn.node.nodes.PolicyRow;
import io.tarn.node.nodes.SeatedMachine;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.hibernate.reactive.mutiny.Mutiny;

/**
 * A pool as self-healing sees it. Nodes that are leaving, frozen or drained are not in its care.
 *
 * @param watched those that have a fault, have had one, or stand by
 * @param nodesByFlavor how many are in its care
 */
record Ward(PolicyRow policy, List<SeatedMachine> watched, Map<String, Long> nodesByFlavor) {
    private static final String COUNTS = """
            select s.flavor, count(*) from NodeRow n join SeatRow s on s.id = n.seatId
            where n.poolId = :pool and not (s.closing or s.frozen or n.paused) group by s.flavor""";

    static Uni<Ward> load(Mutiny.StatelessSession session, PolicyRow policy) {
        return SeatedMachine.where(
                        session,
                        "n.poolId = :pool and (n.faultTime is not null or n.standby or n.healing <> UNTRIED) order by n.faultTime, n.name")
                .setParameter("pool", policy.poolId)
                .getResultList()
                .chain(watched -> session.createSelectionQuery(COUNTS, Object[].class)
                        .setParameter("pool", policy.poolId)
                        .getResultList()
                        .map(rows ->
                                new Ward(policy, watched, rows.stream().collect(toMap(row -> (String) row[0], row ->
                                        (Long) row[1])))));
    }

    static boolean isBroken(SeatedMachine each) {
        return isInCare(each) && each.node().faultTime != null;
    }

    static boolean isWorking(SeatedMachine each) {
        return isInCare(each) && each.node().faultTime == null;
    }

    private static boolean isInCare(SeatedMachine each) {
        return !each.seat().closing && !each.seat().frozen && !each.node().paused;
    }

    List<Instant> faultStarts() {
        return watched.stream()
                .filter(Ward::isBroken)
                .map(each -> requireNonNull(each.node().faultTime))
                .toList();
    }

    long nodes() {
        return nodesByFlavor.values().stream().mapToLong(Long::longValue).sum();
    }
}
