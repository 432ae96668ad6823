package io.tarn.node.healing;

import io.smallrye.mutiny.Uni;
import io.tarn.events.v1.HealingStepped;
import io.tarn.kit.api.Trace;
import io.tarn.kit.store.Transaction;
import io.tarn.node.nodes.Nodes;
import io.tarn.node.nodes.SeatedMachine;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Keeps some of each flavor's nodes aside, and lets one in for each node that is broken. */
@Singleton
final class Standbys {
    private static final String CANDIDATES = """
            n.poolId = :pool and s.flavor = :flavor and n.state = AVAILABLE and n.operationId is null
            order by (select count(*) from RunRow r where r.machineId = n.machineId and r.endTime is null), n.name desc""";

    private final Nodes nodes;

    Standbys(Nodes nodes) {
        this.nodes = nodes;
    }

    /** One node that works always stays in service. */
    static long wanted(int standbyNodes, long nodes, long broken) {
        return Math.max(0, Math.min(standbyNodes - broken, nodes - broken - 1));
    }

    Uni<Void> balance(Transaction transaction, Ward ward, Trace trace) {
        int standbyNodes = ward.policy().healing ? ward.policy().standbyNodes : 0;
        List<SeatedMachine> released = new ArrayList<>(ward.watched().stream()
                .filter(each -> each.node().standby && !Ward.isWorking(each))
                .toList());
        released.forEach(each -> each.node().standby = false);
        Map<String, Integer> lacking = new TreeMap<>();
        ward.nodesByFlavor().forEach((flavor, count) -> {
            List<SeatedMachine> ofFlavor = ward.watched().stream()
                    .filter(each -> each.seat().flavor.equals(flavor))
                    .toList();
            List<SeatedMachine> kept =
                    ofFlavor.stream().filter(each -> each.node().standby).toList();
            long wanted = wanted(
                    standbyNodes,
                    count,
                    ofFlavor.stream().filter(Ward::isBroken).count());
            kept.stream().skip(wanted).forEach(each -> {
                each.node().standby = false;
                released.add(each);
                HealingLog.tell(
                        transaction,
                        each.node(),
                        HealingStepped.Step.STANDBY_RELEASED,
                        "no longer stands by, and takes jobs.",
                        trace);
            });
            if (wanted > kept.size()) {
                lacking.put(flavor, (int) wanted - kept.size());
            }
        });
        return nodes.refresh(transaction, released, trace)
                .chain(() -> Transaction.each(
                        lacking.entrySet(),
                        lack -> keep(transaction, ward.policy().poolId, lack.getKey(), lack.getValue(), trace)));
    }

    private Uni<Void> keep(Transaction transaction, String poolId, String flavor, int count, Trace trace) {
        return SeatedMachine.where(transaction.session(), CANDIDATES)
                .setParameter("pool", poolId)
                .setParameter("flavor", flavor)
                .setMaxResults(count)
                .getResultList()
                .invoke(chosen -> chosen.forEach(each -> {
                    each.node().standby = true;
                    HealingLog.tell(
                            transaction,
                            each.node(),
                            HealingStepped.Step.STANDBY_KEPT,
                            "now stands by, and takes no new job.",
                            trace);
                }))
                .chain(chosen -> nodes.refresh(transaction, chosen, trace));
    }
}
