package io.tarn.pool;

import static io.tarn.kit.testing.Patience.eventually;
import static io.tarn.kit.testing.Patience.until;
import static io.tarn.kit.testing.ServiceProbe.reasonOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.BillingEvent;
import io.tarn.api.v1.Charge;
import io.tarn.api.v1.GetBudgetRequest;
import io.tarn.api.v1.ListBillingEventsRequest;
import io.tarn.api.v1.ListChargesRequest;
import io.tarn.api.v1.ListChargesResponse;
import io.tarn.api.v1.ListQuotasRequest;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Quota;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SetBudgetRequest;
import io.tarn.api.v1.SetQuotaRequest;
import io.tarn.contracts.Refusal;
import io.tarn.internal.v1.DeleteNodesCommand;
import io.tarn.kit.testing.RealServers;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RealServers.class)
class LedgerTest extends RentalFixture {

    @Test
    void usageIsChargedOnTheHourAndAtConversionAndTheTopicCarriesIt() {
        rental.create(1, Billing.newBuilder());
        rental.fill(start);
        calendar.goTo("2025-01-01T10:59:59Z");
        assertThat(rental.charges()).isEmpty();
        calendar.goTo("2025-01-01T11:00:07Z");
        rental.convert(1);
        calendar.goTo("2025-01-01T15:00:00Z");

        assertThat(rental.charges())
                .map(Charge::getKind, Charge::getAmount)
                .containsExactly(
                        tuple(Charge.Kind.USAGE, "1.80000000"),
                        tuple(Charge.Kind.PURCHASE, "1000.00"),
                        tuple(Charge.Kind.USAGE, "0.00700000"));
        List<BillingEvent> events = rental.events();
        assertThat(events).map(BillingEvent::getSequence).containsExactly(1L, 2L, 3L, 4L, 5L);
        assertThat(events)
                .filteredOn(BillingEvent::hasCharge)
                .map(BillingEvent::getCharge)
                .isEqualTo(rental.charges());
        eventually(() -> assertThat(rental.probe.heard(rental.project, BillingEvent.getDefaultInstance()))
                .isEqualTo(events));
        assertThat(rental.billing
                        .listBillingEvents(ListBillingEventsRequest.newBuilder()
                                .setProject(rental.project)
                                .setAfterSequence(3)
                                .build())
                        .getBillingEventsList())
                .isEqualTo(events.subList(3, 5));
    }

    @Test
    void theLedgerCanBeReadNewestFirstWithTokensOfItsOwn() {
        rental.create(3, Rental.prepaid(1));
        List<Charge> charges = rental.charges();
        ListChargesRequest.Builder request = ListChargesRequest.newBuilder()
                .setProject(rental.project)
                .setPageSize(2)
                .setNewestFirst(true);

        ListChargesResponse first = rental.billing.listCharges(request.build());
        ListChargesResponse second = rental.billing.listCharges(
                request.setPageToken(first.getNextPageToken()).build());

        assertThat(first.getChargesList()).containsExactly(charges.get(2), charges.get(1));
        assertThat(second.getChargesList()).containsExactly(charges.get(0));
        assertThat(second.getNextPageToken()).isEmpty();
        assertThat(reasonOf(() ->
                        rental.billing.listCharges(request.setNewestFirst(false).build())))
                .isEqualTo(Reason.INVALID_PAGE_TOKEN);
    }

    @Test
    void theLedgerCanBeReadForOneOrder() {
        rental.create(2, Rental.prepaid(1));
        String renewal = rental.renew().getTerm().getOrder();
        ListChargesRequest.Builder request =
                ListChargesRequest.newBuilder().setProject(rental.project).setOrder(renewal);

        assertThat(rental.billing.listCharges(request.build()).getChargesList())
                .isEqualTo(rental.charges().subList(2, 4));
        String token =
                rental.billing.listCharges(request.setPageSize(1).build()).getNextPageToken();
        assertThat(reasonOf(() -> rental.billing.listCharges(
                        request.clearOrder().setPageToken(token).build())))
                .isEqualTo(Reason.INVALID_PAGE_TOKEN);
    }

    @Test
    void aFactAboutAClosedMonthIsAdjustedInTheNext() {
        Instant late = calendar.goTo("2025-01-31T23:00:00Z");
        rental.create(1, Billing.newBuilder());
        String seat = rental.fill(late).get(0);
        calendar.goTo("2025-02-01T00:10:00Z");
        assertThat(rental.events())
                .filteredOn(BillingEvent::hasMonth)
                .map(
                        event -> event.getMonth().getMonth(),
                        event -> event.getMonth().getTotal().getAmount())
                .containsExactly(tuple("2025-01", "3.60"));

        rental.probe.tell(rental.nodeEvent(seat, Node.State.ABNORMAL, late.plusSeconds(900)));

        List<Charge> charges = until(rental::charges, all -> all.size() == 2);
        assertThat(charges)
                .map(Charge::getMonth, Charge::getAmount, Charge::getCorrects)
                .containsExactly(
                        tuple("2025-01", "3.60000000", ""),
                        tuple("2025-02", "-2.70000000", charges.get(0).getId()));
    }

    @Test
    void theDatabaseItselfRefusesToChangeTheLedger() {
        for (String change : List.of("update charge set amount = 0", "delete from billing_event", "truncate charge")) {
            assertThatThrownBy(() -> calendar.sql(change)).hasStackTraceContaining("append-only");
        }
    }

    @Test
    void aBudgetWarnsOnceAtEachThresholdAndBarsNewSeatsUntilTheNextMonth() {
        rental.limits.setBudget(SetBudgetRequest.newBuilder()
                .setProject(rental.project)
                .setAmount("1500")
                .setRefuseOverLimit(true)
                .build());
        assertThat(reasonOf(() -> rental.create(2, Rental.prepaid(1)))).isEqualTo(Reason.BUDGET_EXCEEDED);
        rental.create(1, Rental.prepaid(1));
        rental.renew();
        rental.renew();

        assertThat(rental.events())
                .filteredOn(BillingEvent::hasBudget)
                .map(event -> event.getBudget().getThresholdPercent())
                .containsExactly(50, 80, 100);
        assertThat(rental.limits
                        .getBudget(GetBudgetRequest.newBuilder()
                                .setProject(rental.project)
                                .build())
                        .getSpent()
                        .getAmount())
                .isEqualTo("3000.00");
        assertThat(reasonOf(() -> rental.resize(2, Billing.Mode.PAY_PER_USE))).isEqualTo(Reason.BUDGET_EXCEEDED);
        calendar.goTo("2025-02-01T00:00:00Z");
        assertThat(rental.resize(2, Billing.Mode.PAY_PER_USE).getResources(0).getCount())
                .isEqualTo(2);
    }

    @Test
    void aDrainingSeatStillCountsAgainstTheQuota() {
        rental.limits.setQuota(SetQuotaRequest.newBuilder()
                .setProject(rental.project)
                .setFlavor(rental.flavor)
                .setSeats(2)
                .build());
        rental.create(2, Billing.newBuilder());
        String node = "node-" + rental.fill(start).get(0);
        DeleteNodesCommand.Builder drain = DeleteNodesCommand.newBuilder();
        drain.getRequestBuilder()
                .setProject(rental.project)
                .setPool(Rental.POOL)
                .addNodes(node)
                .setDrain(true);
        drain.getBusyBuilder().addNodesBuilder().setName(node).addJobIds("endless");
        rental.closing.deleteNodes(drain.build());

        assertThat(reasonOf(() -> rental.resize(2, Billing.Mode.PAY_PER_USE))).isEqualTo(Reason.QUOTA_EXCEEDED);
    }

    @Test
    void racingCreatesStayWithinTheQuota() {
        SetQuotaRequest.Builder quota =
                SetQuotaRequest.newBuilder().setProject(rental.project).setFlavor(rental.flavor);
        rental.limits.setQuota(quota.setSeats(5).build());

        List<CompletableFuture<Reason>> racing = IntStream.range(0, 8)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                                () -> rental.pools.createPool(rental.creation(2, Billing.newBuilder()).toBuilder()
                                        .setName("pool-" + i)
                                        .build()),
                                task -> new Thread(task).start())
                        .handle((pool, refused) -> refused == null
                                ? Reason.REASON_UNSPECIFIED
                                : Refusal.in(refused).orElseThrow().reason()))
                .toList();

        assertThat(racing)
                .map(CompletableFuture::join)
                .filteredOn(Reason.QUOTA_EXCEEDED::equals)
                .hasSize(6);
        assertThat(rental.limits
                        .listQuotas(ListQuotasRequest.newBuilder()
                                .setProject(rental.project)
                                .build())
                        .getQuotasList())
                .map(Quota::getSeats, Quota::getUsed)
                .containsExactly(tuple(5, 4));
        assertThat(rental.limits.setQuota(quota.clearSeats().build()).hasSeats())
                .isFalse();
        assertThat(rental.create(9, Billing.newBuilder()).getResources(0).getCount())
                .isEqualTo(9);
    }
}
