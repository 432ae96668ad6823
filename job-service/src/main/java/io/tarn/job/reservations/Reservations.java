package io.tarn.job.reservations;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.CreateReservationRequest;
import io.tarn.api.v1.DeleteReservationRequest;
import io.tarn.api.v1.GetReservationRequest;
import io.tarn.api.v1.ListReservationsRequest;
import io.tarn.api.v1.ListReservationsResponse;
import io.tarn.api.v1.Reservation;
import io.tarn.contracts.Refusal;
import io.tarn.job.jobs.PoolWriters;
import io.tarn.job.queues.HeldPool;
import io.tarn.job.queues.RuleChanges;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Page;
import io.tarn.kit.pools.KnownPools;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Transaction;
import io.tarn.scheduler.Scheduler;
import io.tarn.scheduler.model.Amounts;
import io.tarn.scheduler.model.Booking;
import io.tarn.scheduler.model.Offer;
import io.tarn.scheduler.model.QueuePolicy;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;

@Singleton
final class Reservations {
    private final KnownPools pools;
    private final PoolWriters writers;
    private final RuleChanges changes;

    Reservations(KnownPools pools, PoolWriters writers, RuleChanges changes) {
        this.pools = pools;
        this.writers = writers;
        this.changes = changes;
    }

    Uni<Reservation> create(Call call, CreateReservationRequest request) {
        return changes.make(
                call,
                request,
                Reservation.parser(),
                pool -> unended(pool.transaction(), pool.id())
                        .map(others -> book(
                                pool,
                                request,
                                others.stream().map(ReservationRow::booking).toList()))
                        .map(booking -> new ReservationRow(
                                pool.id(),
                                booking,
                                request.getComment(),
                                call.caller().name()))
                        // One that has ended may have had the name.
                        .call(row -> remove(pool, row))
                        .call(row -> pool.transaction().session().insert(row))
                        .invoke(row -> pool.announce("Reservation", row.name, "created")),
                Reservations::reply);
    }

    private static Booking book(HeldPool pool, CreateReservationRequest request, List<Booking> others) {
        Booking booking = Bookings.asked(request, pool.transaction().now());
        pool.requireNodes(request.getNodesList());
        if (booking.nodes().isEmpty()) {
            Scheduler scheduler = pool.scheduler();
            List<Offer> nodes = Bookings.staying(scheduler.offers());
            if (nodes.size() < Math.max(1, request.getNodeCount())) {
                throw pool.notingWaitingSeats(Refusal.invalid(
                        request.getAllNodes() ? "allNodes" : "nodeCount",
                        "cannot be met: the pool has " + Amounts.count(nodes.size(), "node") + "."));
            }
            Bookings.requireRoom(booking, others);
            Predicate<String> open = node -> scheduler.mayUse(QueuePolicy.DEFAULT, node);
            booking = Bookings.on(
                    booking,
                    request.getAllNodes()
                            ? nodes
                            : Bookings.choose(
                                    booking, request.getNodeCount(), nodes, open, scheduler.placements(), others));
        }
        Bookings.requireRoom(booking, others);
        return booking;
    }

    Uni<Reservation> delete(Call call, DeleteReservationRequest request) {
        String name = request.getReservation();
        return changes.make(
                call,
                request,
                Reservation.parser(),
                pool -> unended(pool.transaction(), pool.id())
                        .map(rows -> named(rows, name).orElseThrow(() -> Refusal.notFound("reservation", name)))
                        .call(row -> remove(pool, row))
                        .invoke(row -> pool.announce("Reservation", row.name, "deleted")),
                Reservations::reply);
    }

    Uni<Reservation> get(Call call, GetReservationRequest request) {
        String name = request.getReservation();
        return pools.idOf(call, request.getProject(), request.getPool())
                .chain(poolId -> writers.read(
                        poolId,
                        (transaction, scheduler) -> unended(transaction, poolId)
                                .map(rows -> named(rows, name)
                                        .map(row -> describe(row, request.getPool(), scheduler, transaction.now())))))
                .map(found -> found.orElseThrow(() -> Refusal.notFound("reservation", name)));
    }

    Uni<ListReservationsResponse> list(Call call, ListReservationsRequest request) {
        return pools.idOf(call, request.getProject(), request.getPool()).chain(poolId -> {
            Page page = Page.of(request.getPageSize(), request.getPageToken(), "reservations", poolId);
            return writers.read(
                            poolId,
                            (transaction, scheduler) -> unended(transaction, poolId)
                                    .map(rows -> rows.stream()
                                            .filter(row -> place(row.startTime, row.name)
                                                            .compareTo(page.afterText())
                                                    > 0)
                                            .limit(page.fetchSize())
                                            .map(row -> describe(row, request.getPool(), scheduler, transaction.now()))
                                            .toList()))
                    .map(found -> page.slice(
                            found,
                            each -> place(Times.fromProto(each.getStartTime()), each.getName()),
                            Reservation::getSerializedSize))
                    .map(slice -> ListReservationsResponse.newBuilder()
                            .addAllReservations(slice.items())
                            .setNextPageToken(slice.nextPageToken())
                            .build());
        });
    }

    private static String place(Instant start, String name) {
        return String.format(Locale.ROOT, "%019d%s", start.toEpochMilli(), name);
    }

    private static Uni<List<ReservationRow>> unended(Transaction transaction, String poolId) {
        return ReservationRow.of(transaction.session(), poolId)
                .map(rows -> rows.stream()
                        .filter(row -> row.endTime.isAfter(transaction.now()))
                        .toList());
    }

    private static Optional<ReservationRow> named(List<ReservationRow> rows, String name) {
        return rows.stream().filter(row -> row.name.equals(name)).findFirst();
    }

    private static Uni<?> remove(HeldPool pool, ReservationRow row) {
        return pool.transaction().execute("delete from reservation where id = $1", row.id);
    }

    private static Reservation reply(HeldPool pool, ReservationRow row) {
        return describe(
                row, pool.pool().getName(), pool.scheduler(), pool.transaction().now());
    }

    private static Reservation describe(ReservationRow row, String pool, Scheduler scheduler, Instant now) {
        Booking booking = row.booking();
        return Reservation.newBuilder()
                .setName(row.name)
                .setPool(pool)
                .addAllNodes(booking.nodes().stream().sorted().toList())
                .addAllUsers(booking.users().stream().sorted().toList())
                .setStartTime(Times.toProto(row.startTime))
                .setEndTime(Times.toProto(row.endTime))
                .setForce(row.force)
                .setComment(row.comment)
                .setCreator(row.creator)
                .setActive(booking.isActiveAt(now))
                .addAllOverlappingJobs(Bookings.overlappingJobs(booking, scheduler.placements()))
                .build();
    }
}
