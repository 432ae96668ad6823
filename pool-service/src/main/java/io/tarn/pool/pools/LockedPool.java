package io.tarn.pool.pools;

import static java.util.Objects.requireNonNull;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.Seat;
import io.tarn.contracts.Refusal;
import io.tarn.events.v1.NodeChanged;
import io.tarn.events.v1.PoolChanged;
import io.tarn.events.v1.SeatChanged;
import io.tarn.kit.api.Trace;
import io.tarn.kit.store.Transaction;
import io.tarn.pool.flavors.Flavors;
import io.tarn.pool.ledger.LockedAccount;
import io.tarn.pool.metering.Meter;
import io.tarn.pool.metering.Readings;
import io.tarn.pool.seats.Removal;
import io.tarn.pool.seats.SeatFacts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * A pool and its seats, held under lock until the transaction ends. Every change to either goes through here, so that
 * the pool's state, its version and its events always follow from its seats. Nothing is written before {@link #save}.
 */
final class LockedPool {
    final Transaction transaction;
    final LockedAccount account;
    final PoolRow row;
    final Map<String, Flavor> flavors = new HashMap<>();
    final Readings readings = new Readings();
    /** The time by which this change is decided. */
    final Instant now;

    private final Trace trace;
    private final Pool before;

    private final Map<String, SeatRow> seats = new LinkedHashMap<>();
    private final Set<SeatRow> opened = new LinkedHashSet<>();
    private final Set<SeatRow> changed = new LinkedHashSet<>();
    private final Set<SeatRow> announced = new LinkedHashSet<>();

    LockedPool(Transaction transaction, Trace trace, LockedAccount account, PoolRow row, List<SeatRow> seats) {
        this.transaction = transaction;
        this.trace = trace;
        this.account = account;
        this.row = row;
        this.now = transaction.now();
        this.before = row.version == 0 ? Pool.getDefaultInstance() : describe();

        seats.forEach(seat -> this.seats.put(seat.id, seat));
    }

    Uni<?> loadFlavors(Collection<String> names) {
        return Flavors.named(transaction.session(), names).invoke(flavors::putAll);
    }

    Flavor flavor(String name) {
        return requireNonNull(flavors.get(name));
    }

    Pool describe() {
        return row.toProto(account.tariff());
    }

    Pool asFound() {
        return before;
    }

    List<SeatFacts> facts() {
        return seats.values().stream().map(seat -> seat.facts(now)).toList();
    }

    List<SeatRow> seats(Predicate<SeatRow> wanted) {
        return seats.values().stream().filter(wanted).toList();
    }

    List<SeatRow> openSeats(Billing.Mode mode) {
        return seats(seat -> seat.isOpen() && seat.billingMode == mode);
    }

    SeatRow seat(SeatFacts facts) {
        return requireNonNull(seats.get(facts.id()));
    }

    void requireNotDeleting() {
        if (row.state == Pool.State.DELETING) {
            throw new Refusal(Reason.POOL_DELETING, "Pool " + Refusal.quote(row.name) + " is being deleted.")
                    .with("pool", row.name);
        }
    }

    List<SeatRow> open(Map<String, Integer> countsByFlavor, Billing.Mode mode) {
        int number = seats.values().stream().mapToInt(seat -> seat.number).max().orElse(0);
        List<SeatRow> added = new ArrayList<>();
        for (Map.Entry<String, Integer> wanted : countsByFlavor.entrySet()) {
            for (int i = 0; i < wanted.getValue(); i++) {
                SeatRow seat = new SeatRow(row, ++number, wanted.getKey(), mode, now);
                seats.put(seat.id, seat);
                added.add(seat);
                if (mode == Billing.Mode.PAY_PER_USE) {
                    readings.start(seat.id, row.project, row.id, seat.flavor, now);
                }
            }
        }
        opened.addAll(added);
        announced.addAll(added);
        return added;
    }

    /** Changes a seat in a way that the other services must hear of. */
    void change(SeatRow seat, Consumer<SeatRow> edit) {
        edit.accept(seat);
        changed.add(seat);
        announced.add(seat);
    }

    /** Marks the seats closing. Each closes when node-service says that it is empty. The user is empty for Tarn itself. */
    void remove(Removal plan, String user) {
        for (SeatFacts leaving : plan.seats()) {
            if (leaving.isOpen() || (plan.force() && !seat(leaving).forced)) {
                change(seat(leaving), seat -> {
                    seat.state = Seat.State.CLOSING;
                    seat.verb = leaving.verb();
                    seat.closedBy = user;
                    seat.forced = plan.force();
                    seat.draining |= !plan.force() && plan.busySeats().contains(seat.id);
                });
            }
        }
    }

    /** A node that replaces another just takes its place: the lock, the term and the meter are the seat's. */
    void nodeChanged(NodeChanged node, Instant time) {
        readings.mark(node.getSeatId(), time, Meter.works(node));
        SeatRow seat = seats.get(node.getSeatId());
        if (seat != null) {
            seat.node = node.getName();
            seat.nodeState = node.getState();
            seat.engineSizeEnforced = node.getContainerEngineSizeEnforced();
            if (node.getState() == Node.State.DELETING && seat.leavingTime == null) {
                seat.leavingTime = time;
            }
            seat.state = seat.state == Seat.State.CLOSING ? Seat.State.CLOSING : Seat.State.FILLED;
            changed.add(seat);
        }
    }

    Optional<SeatRow> seatEmptied(String seatId, Instant time) {
        Optional<SeatRow> emptied = Optional.ofNullable(seats.remove(seatId));
        emptied.ifPresent(leaving -> change(leaving, seat -> {
            seat.state = Seat.State.CLOSED;
            seat.closeTime = time;
            readings.stop(seat.id, time);
        }));
        return emptied;
    }

    /** Also brings the term up to date. */
    Uni<Pool> save() {
        new TermClock(this).catchUp();
        row.setStatus(PoolStatus.of(row.state, facts()));
        row.enforcingFlavors = enforcingFlavors();
        boolean isNew = row.version == 0;
        boolean hasNews = !announced.isEmpty() || !describe().equals(before);
        if (hasNews) {
            row.version++;
            announce();
        }
        changed.removeAll(opened);

        return transaction
                .insert(isNew ? List.of(row) : List.of())
                .chain(() -> transaction.update(isNew ? List.of() : List.of(row)))
                .chain(() -> transaction.insert(opened))
                .chain(() -> transaction.update(changed))
                .chain(() -> readings.save(transaction))
                .chain(account::save)
                .map(saved -> describe());
    }

    private String[] enforcingFlavors() {
        Map<String, Boolean> enforced = new HashMap<>();
        seats(seat -> seat.state == Seat.State.FILLED)
                .forEach(seat -> enforced.merge(seat.flavor, seat.engineSizeEnforced, Boolean::logicalAnd));
        enforced.values().removeIf(all -> !all);
        return enforced.keySet().toArray(String[]::new);
    }

    private void announce() {
        for (SeatRow seat : announced) {
            transaction.raise(
                    row.id,
                    SeatChanged.newBuilder()
                            .setPoolId(row.id)
                            .setProject(row.project)
                            .setPool(row.name)
                            .setSeat(seat.toProto(row))
                            .setCidr(row.cidr)
                            .setForce(seat.forced)
                            .setUser(seat.closedBy)
                            .build(),
                    trace);
        }
        transaction.raise(
                row.id,
                PoolChanged.newBuilder()
                        .setPool(describe())
                        .setOldState(before.getState())
                        .setOldCounts(before.getNodeCounts())
                        .addAllFlavors(row.openSeats.fieldNames().stream()
                                .map(this::flavor)
                                .toList())
                        .build(),
                trace);
    }
}
