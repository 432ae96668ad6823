package io.tarn.cli.demo;

import io.tarn.api.v1.Machine;
import io.tarn.api.v1.Pool;
import java.util.ArrayList;
import java.util.List;

/** What of the {@link Fleet} an installation lacks, and whether it can be added. */
record DemoPlan(Present present) {
    /** Machines to enrol. */
    record Batch(DemoFlavor flavor, int count, boolean approved) {}

    /** The user's own things that are in the way, each in a sentence. */
    List<String> obstacles() {
        List<String> found = new ArrayList<>();
        for (DemoFlavor flavor : Fleet.FLAVORS) {
            if (present.find(flavor).filter(other -> !flavor.describes(other)).isPresent()) {
                found.add("Flavor " + flavor.name() + " exists, and is not the demo's.");
            }
        }
        // Flavors are made first, and never deleted.
        if (present.hasProject(Fleet.SECOND_PROJECT) && flavors().equals(Fleet.FLAVORS)) {
            found.add("Project " + Fleet.SECOND_PROJECT + " exists, and is not the demo's.");
        }
        if (present.network()
                .filter(other -> !other.getCidr().equals(Fleet.NETWORK_RANGE))
                .isPresent()) {
            found.add("Network " + Fleet.NETWORK + " exists, and is not the demo's.");
        }
        for (DemoPool pool : Fleet.POOLS) {
            if (present.find(pool).filter(other -> !hasDemoFlavor(other)).isPresent()) {
                found.add("Pool " + pool.name() + " exists in project " + pool.project() + ", and is not the demo's.");
            }
        }
        for (String project : Fleet.PROJECTS) {
            if (addsPoolTo(project) && present.budget(project).getRefuseOverLimit()) {
                found.add("The budget of project " + project
                        + " refuses seats past its limit, and the demo's charges would count against it.");
            }
        }
        return found;
    }

    List<DemoFlavor> flavors() {
        return Fleet.FLAVORS.stream()
                .filter(flavor -> present.find(flavor).isEmpty())
                .toList();
    }

    /** The fleet's number of each flavor, and more if the pools that are to be made would find too few spare. */
    List<Batch> machines() {
        List<Batch> batches = new ArrayList<>();
        for (DemoFlavor flavor : Fleet.FLAVORS) {
            int lacking = flavor.approved()
                    + flavor.pending()
                    - present.machinesOf(flavor).size();
            int pending = Math.max(Math.min(lacking, flavor.pending()), 0);
            batches.add(new Batch(flavor, Math.max(lacking - pending, sparesLacking(flavor)), true));
            batches.add(new Batch(flavor, pending, false));
        }
        return batches.stream().filter(batch -> batch.count() > 0).toList();
    }

    boolean addsNetwork() {
        return present.network().isEmpty()
                && pools().stream().anyMatch(pool -> !pool.network().isEmpty());
    }

    /** Only along with a pool, so that a budget which was removed stays away. */
    boolean addsBudget() {
        return addsPoolTo(Fleet.MAIN_PROJECT)
                && !present.budget(Fleet.MAIN_PROJECT).hasLimit();
    }

    List<DemoPool> pools() {
        return Fleet.POOLS.stream().filter(pool -> present.find(pool).isEmpty()).toList();
    }

    /** The pools to put jobs in. One that lacks the demo's tag may be the user's, on the demo's machines. */
    List<DemoPool> poolsInUse() {
        return Fleet.POOLS.stream()
                .filter(pool -> present.find(pool)
                        .map(found -> DemoPool.isMarked(found)
                                && found.getState() != Pool.State.DELETING
                                && found.getState() != Pool.State.FROZEN)
                        .orElse(true))
                .toList();
    }

    private int sparesLacking(DemoFlavor flavor) {
        int seats = pools().stream()
                .filter(pool -> pool.flavor().equals(flavor))
                .mapToInt(DemoPool::seats)
                .sum();
        if (seats == 0) {
            return 0;
        }
        // Seats that wait already are filled first.
        int waiting = present.pools().stream()
                .filter(pool -> has(pool, flavor))
                .mapToInt(pool -> pool.getNodeCounts().getCreating())
                .sum();
        long spare = present.machinesOf(flavor).stream()
                .filter(machine -> machine.getState() == Machine.State.SPARE && machine.getFaultsCount() == 0)
                .count();
        return seats + waiting - (int) spare;
    }

    private boolean addsPoolTo(String project) {
        return pools().stream().anyMatch(pool -> pool.project().equals(project));
    }

    /** One that is being deleted lists no flavor, so its tag has to do. */
    private boolean hasDemoFlavor(Pool pool) {
        return pool.getResourcesCount() == 0
                ? DemoPool.isMarked(pool)
                : Fleet.FLAVORS.stream().anyMatch(flavor -> has(pool, flavor));
    }

    private static boolean has(Pool pool, DemoFlavor flavor) {
        return pool.getResourcesList().stream()
                .anyMatch(resource -> resource.getFlavor().equals(flavor.name()));
    }
}
