package io.tarn.cli.billing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.tarn.api.v1.BillingEvent;
import io.tarn.api.v1.BillingServiceGrpc;
import io.tarn.api.v1.Budget;
import io.tarn.api.v1.BudgetWarning;
import io.tarn.api.v1.Charge;
import io.tarn.api.v1.Cost;
import io.tarn.api.v1.CostServiceGrpc;
import io.tarn.api.v1.CsvPiece;
import io.tarn.api.v1.ExportCostsRequest;
import io.tarn.api.v1.LimitServiceGrpc;
import io.tarn.api.v1.ListAllCostsRequest;
import io.tarn.api.v1.ListBillingEventsResponse;
import io.tarn.api.v1.ListChargesResponse;
import io.tarn.api.v1.ListCostsRequest;
import io.tarn.api.v1.ListCostsResponse;
import io.tarn.api.v1.ListOrdersResponse;
import io.tarn.api.v1.ListQuotasResponse;
import io.tarn.api.v1.Money;
import io.tarn.api.v1.Order;
import io.tarn.api.v1.Quota;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SetBudgetRequest;
import io.tarn.cli.CommandTest;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class BillingCommandTest extends CommandTest {
    @Test
    void chargesAreFilteredAndKeepTheirPlaces() {
        server.answer(
                BillingServiceGrpc.getListChargesMethod(),
                request -> ListChargesResponse.newBuilder()
                        .addCharges(Charge.newBuilder()
                                .setPool(request.getPool())
                                .setMonth(request.getMonth())
                                .setKind(Charge.Kind.ADJUSTMENT)
                                .setAmount("-0.00041667")
                                .setCurrency("USD"))
                        .build());

        assertThat(tarn("billing charges --pool gone --month 2027-01").out())
                .containsPattern("2027-01 +ADJUSTMENT +gone .* -0.00041667 +USD\n");
        assertThat(tarn("billing charges -o json").out()).contains("\"amount\": \"-0.00041667\"");
    }

    @Test
    void anOrderLeadsToItsPoolAndSeats() {
        Order.Builder order = Order.newBuilder()
                .setPool("train")
                .setType(Order.Type.RENEWAL)
                .addSeats("s1")
                .addSeats("s2")
                .setMonths(12)
                .setTotal(usd("24000.00"));
        server.answer(
                BillingServiceGrpc.getGetOrderMethod(),
                request -> order.setId(request.getOrder()).build());
        server.answer(
                BillingServiceGrpc.getListOrdersMethod(),
                request -> ListOrdersResponse.newBuilder().addOrders(order).build());

        assertThat(tarn("billing order o-1").out())
                .containsPattern("Pool: +train\nSeats: +s1\n +s2\nTerm: +1 year\n")
                .contains("automatic renewal");
        assertThat(tarn("billing orders").out()).containsPattern("o-1 .* RENEWAL +train +2 .* 24000.00 +USD");
    }

    @Test
    void eventsStartAfterASequenceAndAnUnknownTypeStillHasItsLine() {
        server.answer(
                BillingServiceGrpc.getListBillingEventsMethod(),
                request -> ListBillingEventsResponse.newBuilder()
                        .addBillingEvents(BillingEvent.newBuilder()
                                .setSequence(request.getAfterSequence() + 1)
                                .setType(BillingEvent.Type.BUDGET_WARNING)
                                .setBudget(BudgetWarning.newBuilder().setMessage("Half is spent.")))
                        .addBillingEvents(BillingEvent.newBuilder().setTypeValue(99))
                        .build());

        assertThat(tarn("billing events --after 5000000000").out())
                .containsPattern("5000000001 .* BUDGET_WARNING .* Half is spent.")
                .hasLineCount(3);
    }

    @Test
    void costsHaveAColumnForEachGrouping() {
        ListCostsResponse reply = ListCostsResponse.newBuilder()
                .addCosts(
                        Cost.newBuilder().setProject("lab").setMonth("2027-01").setTotal(usd("1.00")))
                .addCosts(Cost.newBuilder().setTagValue("\u001b[2J").setTotal(usd("2.50")))
                .setTotal(usd("3.50"))
                .build();
        server.answer(CostServiceGrpc.getListCostsMethod(), request -> reply);
        server.answer(CostServiceGrpc.getListAllCostsMethod(), request -> reply);

        assertThat(tarn("billing costs").out()).containsPattern("^MONTH +POOL +USAGE");
        Result byTag = tarn("billing costs --by flavor --by-tag team --month 2027-01");
        assertThat(byTag.out()).containsPattern("^FLAVOR +TAG +USAGE").contains("team=\\u001b[2J");
        assertThat(byTag.err()).isEqualTo("Total: 3.50 USD\n");
        assertThat(tarn("billing costs --all-projects --from 2026-06").out()).containsPattern("\nlab +2027-01");

        assertThat(server.requests(ListCostsRequest.class).get(1).toBuilder()
                        .clearPageSize()
                        .build())
                .isEqualTo(ListCostsRequest.newBuilder()
                        .setProject("default")
                        .addGroupBy(Cost.Dimension.FLAVOR)
                        .setGroupByTag("team")
                        .setFromMonth("2027-01")
                        .setToMonth("2027-01")
                        .build());
        assertThat(server.requests(ListAllCostsRequest.class).get(0).getFromMonth())
                .isEqualTo("2026-06");
    }

    @Test
    void anExportIsCopiedAsItIsAndABrokenOneLeavesTheOldFile() throws IOException {
        server.stream(CostServiceGrpc.getExportCostsMethod(), (request, pieces) -> {
            pieces.onNext(piece("BilledCost\r\n"));
            if (request.getFromMonth().equals("2027-02")) {
                throw new Refusal(Reason.UNAVAILABLE, "The database does not answer.");
            }
            pieces.onNext(piece("-446.17\r\n"));
            pieces.onCompleted();
        });
        Path file = Files.createDirectory(folder.resolve("out")).resolve("costs.csv");

        assertThat(tarn("billing export").out()).isEqualTo("BilledCost\r\n-446.17\r\n");
        assertThat(tarn("billing export --month 2027-01 --file out/costs.csv").out())
                .isEmpty();
        assertThat(tarn("billing export --month 2027-02 --file out/costs.csv").exitCode())
                .isEqualTo(1);

        assertThat(Files.readString(file)).isEqualTo("BilledCost\r\n-446.17\r\n");
        assertThat(folder.resolve("out").toFile().list()).containsExactly("costs.csv");
        assertThat(server.requests(ExportCostsRequest.class).get(1).getToMonth())
                .isEqualTo("2027-01");
        assertThat(tarn("billing export --file nowhere/costs.csv").err()).contains("There is no folder");
    }

    @Test
    void settingABudgetKeepsWhatIsNotGiven() {
        Budget budget = Budget.newBuilder()
                .setLimit(usd("100.00"))
                .addThresholdPercents(90)
                .setRefuseOverLimit(true)
                .setSpent(usd("12.50"))
                .build();
        server.answer(LimitServiceGrpc.getGetBudgetMethod(), request -> budget);
        server.answer(LimitServiceGrpc.getSetBudgetMethod(), request -> Budget.getDefaultInstance());

        assertThat(tarn("billing budget").out()).contains("100.00 USD a month", "12.50 USD", "90%", "refuse new seats");
        tarn("billing budget set 200");
        tarn("billing budget set --warn-at 25,75 --over-limit warn");
        assertThat(tarn("billing budget set", "").exitCode()).isEqualTo(2);
        assertThat(tarn("billing budget remove").out()).containsPattern("Limit: +none");

        assertThat(server.requests(SetBudgetRequest.class))
                .map(set -> set.getAmount() + set.getThresholdPercentsList() + set.getRefuseOverLimit())
                .containsExactly("200[90]true", "100.00[25, 75]false", "[]false");
    }

    @Test
    void aQuotaOfZeroIsNotTheSameAsNone() {
        server.answer(LimitServiceGrpc.getSetQuotaMethod(), request -> {
            Quota.Builder quota =
                    Quota.newBuilder().setFlavor(request.getFlavor()).setUsed(2);
            return (request.hasSeats() ? quota.setSeats(request.getSeats()) : quota).build();
        });
        server.answer(
                LimitServiceGrpc.getListQuotasMethod(),
                request -> ListQuotasResponse.newBuilder()
                        .addQuotas(
                                Quota.newBuilder().setFlavor("a100").setSeats(0).setUsed(2))
                        .addQuotas(Quota.newBuilder().setFlavor("cpu").setUsed(5))
                        .build());

        assertThat(tarn("quota set a100 0").out()).isEqualTo("Project default may have 0 seats of a100, and has 2.\n");
        assertThat(tarn("quota remove a100").out()).contains("any number of seats");
        assertThat(tarn("quota list").out()).containsPattern("a100 +2 +0\ncpu +5 +unlimited\n");
    }

    private static CsvPiece piece(String text) {
        return CsvPiece.newBuilder().setData(ByteString.copyFromUtf8(text)).build();
    }

    private static Money usd(String amount) {
        return Money.newBuilder().setAmount(amount).setCurrency("USD").build();
    }
}
