package io.tarn.pool;

import static io.tarn.api.v1.BillingEvent.Type.RELEASED;
import static io.tarn.api.v1.BillingEvent.Type.TERM_EXPIRED;
import static io.tarn.api.v1.BillingEvent.Type.TERM_EXPIRING;
import static io.tarn.api.v1.BillingEvent.Type.TERM_FROZEN;
import static io.tarn.api.v1.BillingEvent.Type.TERM_RENEWED;
import static io.tarn.api.v1.BillingEvent.Type.TERM_STARTED;
import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static io.tarn.pool.Rental.prepaid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.util.concurrent.Futures;
import io.grpc.Channel;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.BillingEvent;
import io.tarn.api.v1.Charge;
import io.tarn.api.v1.DeleteNodesResponse;
import io.tarn.api.v1.GetOrderRequest;
import io.tarn.api.v1.ListOrdersRequest;
import io.tarn.api.v1.LockNodesRequest;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Order;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.Quote;
import io.tarn.api.v1.QuotePoolRequest;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.Seat;
import io.tarn.api.v1.UnsubscribePoolRequest;
import io.tarn.contracts.Refusal;
import io.tarn.events.v1.SeatChanged;
import io.tarn.internal.v1.ResizePoolCommand;
import io.tarn.internal.v1.SeatClosingServiceGrpc;
import io.tarn.internal.v1.UnsubscribeNodesCommand;
import io.tarn.internal.v1.UnsubscribePoolCommand;
import io.tarn.kit.rules.Times;
import io.tarn.kit.testing.RealServers;
import io.tarn.kit.testing.ServiceProbe;
import io.tarn.kit.testing.TestServers;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class PrepaidTest extends RentalFixture {

    @Test
    void anOrderFindsItsPoolAndSeatsAndCostsWhatWasQuoted() {
        Quote quote = rental.pools.quotePool(QuotePoolRequest.newBuilder()
                .setProject(rental.project)
                .setCreate(rental.creation(2, prepaid(3)))
                .build());
        assertThat(rental.events()).isEmpty();
        Pool pool = rental.create(2, prepaid(3));

        Order order = rental.billing.getOrder(GetOrderRequest.newBuilder()
                .setProject(rental.project)
                .setOrder(pool.getTerm().getOrder())
                .build());
        assertThat(order.getTotal().getAmount())
                .isEqualTo(quote.getDueNow().getAmount())
                .isEqualTo("6000.00");
        assertThat(order.getPoolId()).isEqualTo(pool.getId());
        assertThat(order.getSeatsList())
                .isEqualTo(rental.seats().stream().map(Seat::getId).toList());
        assertThat(Times.fromProto(quote.getExpireTime())).isEqualTo("2025-04-01T23:59:59Z");
        assertThat(rental.billing
                        .listOrders(ListOrdersRequest.newBuilder()
                                .setProject(rental.project)
                                .setPool(Rental.POOL)
                                .build())
                        .getOrdersList())
                .containsExactly(order);
        assertThat(rental.charges())
                .map(Charge::getKind, Charge::getAmount)
                .containsExactly(tuple(Charge.Kind.PURCHASE, "3000.00"), tuple(Charge.Kind.PURCHASE, "3000.00"));
    }

    @Test
    void racingUnsubscribesRefundOnceAndToTheCent() {
        rental.create(2, prepaid(1));
        String seat = rental.fill(start).get(0);
        rental.price("9", "9999");
        calendar.goTo("2025-01-15T18:40:00Z");
        UnsubscribeNodesCommand.Builder trial = rental.unsubscribing(seat);
        trial.getRequestBuilder().setValidateOnly(true);
        assertThat(rental.closing.unsubscribeNodes(trial.build()).getRefund().getAmount())
                .isEqualTo("446.17");
        assertThat(amountsOf(Charge.Kind.REFUND)).isEmpty();

        var racing = SeatClosingServiceGrpc.newFutureStub(rental.admin);
        List<DeleteNodesResponse> replies =
                Stream.generate(() -> racing.unsubscribeNodes(
                                rental.unsubscribing(seat).build()))
                        .limit(8)
                        .toList()
                        .stream()
                        .map(Futures::getUnchecked)
                        .toList();

        assertThat(replies)
                .filteredOn(DeleteNodesResponse::hasRefund)
                .map(reply -> reply.getRefund().getAmount())
                .containsExactly("446.17");
        assertThat(amountsOf(Charge.Kind.REFUND)).containsExactly("-446.17");
    }

    @Test
    void aRenewalNotYetBegunAndASeatNeverFilledAreRefundedWhole() {
        rental.create(2, prepaid(1));
        String filled = rental.fill(start).get(0);
        rental.renew();
        calendar.goTo("2025-01-15T18:40:00Z");
        rental.resize(3, Billing.Mode.MODE_UNSPECIFIED);

        assertThat(rental.unsubscribe(filled).getRefund().getAmount()).isEqualTo("1446.17");
        // 414 of the first month's 758 hours, and the renewal.
        assertThat(rental.unsubscribe(rental.seats().get(2).getId()).getRefund().getAmount())
                .isEqualTo("1546.17");
    }

    @Test
    void hoursSpentDrainingAreTakenBackFromTheRefund() {
        rental.create(2, prepaid(1));
        String seat = rental.fill(start).get(0);
        UnsubscribeNodesCommand.Builder drain = rental.unsubscribing(seat);
        drain.getRequestBuilder().setDrain(true);
        drain.getBusyBuilder().addNodesBuilder().setName("node-" + seat).addJobIds("long");
        assertThat(rental.closing.unsubscribeNodes(drain.build()).getRefund().getAmount())
                .isEqualTo("900.00");

        rental.probe.tell(rental.emptied(seat, calendar.goTo("2025-01-15T18:40:00Z")));

        eventually(() -> assertThat(amountsOf(Charge.Kind.ADJUSTMENT)).containsExactly("453.83"));
    }

    @Test
    void aJobThatSlipsInAfterTheCheckIsPaidForToo() {
        rental.create(2, prepaid(1));
        String seat = rental.fill(start).get(0);
        rental.unsubscribe(seat);

        rental.probe.tell(rental.nodeEvent(seat, Node.State.DELETING, start));
        rental.probe.tell(rental.emptied(seat, calendar.goTo("2025-01-15T18:40:00Z")));

        eventually(() -> assertThat(amountsOf(Charge.Kind.ADJUSTMENT)).containsExactly("453.83"));
    }

    @Test
    void aNodeThatIsKnownOnlyByItsJobsIsNoUnfilledSeat() {
        rental.create(2, prepaid(1));
        String seat = rental.seats().get(0).getId();
        UnsubscribeNodesCommand.Builder command = rental.unsubscribing(seat);
        command.getBusyBuilder()
                .addNodesBuilder()
                .setName("unheard-of")
                .setSeat(seat)
                .addJobIds("long");

        assertThat(reasonOf(() -> rental.closing.unsubscribeNodes(command.build())))
                .isEqualTo(Reason.NODE_HAS_JOBS);
        command.getRequestBuilder().setForce(true);
        assertThat(rental.closing.unsubscribeNodes(command.build()).getRefund().getAmount())
                .isEqualTo("900.00");
    }

    @Test
    void aTermExpiresFreezesAndThawsOnALateRenewal() {
        rental.create(2, prepaid(1));
        String seat = rental.fill(start).get(0);
        calendar.goTo("2025-01-26T00:00:00Z");
        calendar.goTo("2025-02-01T23:59:59Z");
        assertThat(reasonOf(() -> rental.release(seat))).isEqualTo(Reason.WRONG_REMOVAL_VERB);
        calendar.goTo("2025-02-16T23:59:59Z");
        assertThat(rental.pool().getState()).isEqualTo(Pool.State.RUNNING);
        assertThat(reasonOf(() -> rental.unsubscribe(seat))).isEqualTo(Reason.WRONG_REMOVAL_VERB);
        assertThat(reasonOf(() -> rental.resize(3, Billing.Mode.PREPAID))).isEqualTo(Reason.TERM_EXPIRED);
        calendar.goTo("2025-02-17T00:00:00Z");
        assertThat(rental.pool().getState()).isEqualTo(Pool.State.FROZEN);
        assertThat(rental.seats()).allMatch(Seat::getFrozen);

        assertThat(Times.fromProto(rental.renew().getTerm().getExpireTime())).isEqualTo("2025-03-01T23:59:59Z");

        assertThat(rental.seats()).noneMatch(Seat::getFrozen);
        assertThat(termEvents())
                .containsExactly(TERM_STARTED, TERM_EXPIRING, TERM_EXPIRING, TERM_EXPIRED, TERM_FROZEN, TERM_RENEWED);
    }

    @Test
    void afterAnOutageTheFinalReleaseHeedsNoLockAndEachStepBearsItsOwnTime() {
        rental.create(1, prepaid(1));
        String seat = rental.fill(start).get(0);
        rental.pools.lockNodes(LockNodesRequest.newBuilder()
                .setProject(rental.project)
                .setPool(Rental.POOL)
                .addNodes(seat)
                .build());

        calendar.goTo("2025-04-01T12:00:00Z");

        assertThat(rental.pool().getState()).isEqualTo(Pool.State.DELETING);
        assertThat(rental.events())
                .filteredOn(BillingEvent::hasTerm)
                .map(
                        BillingEvent::getType,
                        event -> Times.fromProto(event.getTerm().getEffectiveTime())
                                .toString())
                .endsWith(
                        tuple(TERM_EXPIRED, "2025-02-02T00:00:00Z"),
                        tuple(TERM_FROZEN, "2025-02-17T00:00:00Z"),
                        tuple(RELEASED, "2025-03-04T00:00:00Z"));
        eventually(() -> assertThat(rental.probe.heard(rental.poolId, SeatChanged.getDefaultInstance()))
                .last()
                .matches(SeatChanged::getForce));
    }

    @Test
    void aMixedPoolOutlivesItsPrepaidSeats() {
        rental.create(1, prepaid(1));
        rental.resize(2, Billing.Mode.INVENTORY);
        rental.fill(start);
        calendar.goTo("2025-02-20T00:00:00Z");
        assertThat(rental.pool().getState()).isEqualTo(Pool.State.RUNNING);

        calendar.goTo("2025-03-04T00:00:00Z");

        assertThat(rental.seats()).map(Seat::getState).containsExactly(Seat.State.CLOSING, Seat.State.FILLED);
        assertThat(rental.pool().hasTerm()).isFalse();
        assertThat(rental.charges()).map(Charge::getAmount).containsExactly("1000.00");
    }

    @Test
    void autoRenewalComesAWeekAheadOrAsSoonAsTheServiceIsBack() {
        rental.create(1, prepaid(1).setAutoRenew(true));
        calendar.goTo("2025-01-25T23:59:59Z");
        assertThat(amountsOf(Charge.Kind.PURCHASE)).hasSize(1);
        rental.price("1", "1200");
        calendar.goTo("2025-01-26T00:00:00Z");
        assertThat(amountsOf(Charge.Kind.PURCHASE)).containsExactly("1000.00", "1200.00");

        calendar.goTo("2025-04-15T00:00:00Z");

        assertThat(termEvents()).containsExactly(TERM_STARTED, TERM_RENEWED, TERM_RENEWED, TERM_RENEWED);
        assertThat(Times.fromProto(rental.pool().getTerm().getExpireTime())).isEqualTo("2025-05-01T23:59:59Z");
    }

    @RepeatedTest(6)
    void aReleaseRacingARenewalEndsInOneOfTheTwo() {
        rental.create(2, prepaid(1).setStartTime(Times.toProto(Instant.parse("2024-11-25T00:00:00Z"))));
        String seat = rental.fill(start).get(0);

        CompletableFuture<Boolean> released = CompletableFuture.runAsync(() -> rental.release(seat))
                .handle((done, refused) -> {
                    assertThat(refused == null
                                    || Refusal.in(refused).orElseThrow().reason() == Reason.WRONG_REMOVAL_VERB)
                            .isTrue();
                    return refused == null;
                });
        rental.renew();

        boolean wasReleased = released.join();
        assertThat(rental.seats().get(0).getState()).isEqualTo(wasReleased ? Seat.State.CLOSING : Seat.State.FILLED);
        assertThat(rental.charges())
                .filteredOn(charge -> charge.getSeat().equals(seat))
                .hasSize(wasReleased ? 1 : 2);
    }

    @Test
    void eachKindOfSeatNeedsItsOwnRole() {
        var operator = as("operator");
        var finance = as("finance");
        Billing.Builder inventory = Billing.newBuilder().setMode(Billing.Mode.INVENTORY);
        assertThat(Stream.<Runnable>of(
                        () -> PoolServiceGrpc.newBlockingStub(operator).createPool(rental.creation(1, prepaid(1))),
                        () -> PoolServiceGrpc.newBlockingStub(operator).createPool(rental.creation(1, inventory)),
                        () -> PoolServiceGrpc.newBlockingStub(finance)
                                .createPool(rental.creation(1, Billing.newBuilder())),
                        () -> PoolServiceGrpc.newBlockingStub(finance)
                                .createPool(rental.creation(1, prepaid(1).setStartTime(Times.toProto(start))))))
                .map(ServiceProbe::reasonOf)
                .containsOnly(Reason.PERMISSION_DENIED);
        PoolServiceGrpc.newBlockingStub(finance).createPool(rental.creation(1, prepaid(1)));
        ResizePoolCommand.Builder grow =
                ResizePoolCommand.newBuilder().setRequest(rental.resizing(2, Billing.Mode.MODE_UNSPECIFIED));
        assertThat(reasonOf(
                        () -> SeatClosingServiceGrpc.newBlockingStub(operator).resizePool(grow.build())))
                .isEqualTo(Reason.PERMISSION_DENIED);
        SeatClosingServiceGrpc.newBlockingStub(operator)
                .resizePool(grow.setRequest(rental.resizing(2, Billing.Mode.PAY_PER_USE))
                        .build());

        UnsubscribePoolCommand whole = UnsubscribePoolCommand.newBuilder()
                .setRequest(UnsubscribePoolRequest.newBuilder()
                        .setProject(rental.project)
                        .setPool(Rental.POOL))
                .build();
        assertThat(reasonOf(
                        () -> SeatClosingServiceGrpc.newBlockingStub(finance).unsubscribePool(whole)))
                .isEqualTo(Reason.PERMISSION_DENIED);
        assertThat(rental.closing.unsubscribePool(whole).getRefund().getAmount())
                .isEqualTo("1000.00");
        assertThat(rental.pool().getState()).isEqualTo(Pool.State.DELETING);
    }

    private Channel as(String role) {
        return rental.probe.as(TestServers.shared().token(rental.project + "-" + role, rental.project, role));
    }

    private List<String> amountsOf(Charge.Kind kind) {
        return rental.charges().stream()
                .filter(charge -> charge.getKind() == kind)
                .map(Charge::getAmount)
                .toList();
    }

    private List<BillingEvent.Type> termEvents() {
        return rental.events().stream()
                .filter(BillingEvent::hasTerm)
                .map(BillingEvent::getType)
                .toList();
    }
}
