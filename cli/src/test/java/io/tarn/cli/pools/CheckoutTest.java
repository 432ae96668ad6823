package io.tarn.cli.pools;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import com.google.protobuf.util.Timestamps;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.ConvertPoolRequest;
import io.tarn.api.v1.CreatePoolRequest;
import io.tarn.api.v1.Money;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolResource;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.Quote;
import io.tarn.api.v1.QuotePoolRequest;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.RemovalVerb;
import io.tarn.api.v1.RenewPoolRequest;
import io.tarn.api.v1.ResizePoolRequest;
import io.tarn.api.v1.SetAutoRenewRequest;
import io.tarn.api.v1.Term;
import io.tarn.cli.CommandTest;
import io.tarn.cli.FakeInstallation;
import io.tarn.contracts.Refusal;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckoutTest extends CommandTest {
    private static final Pool PREPAID = Pool.newBuilder()
            .setName("train")
            .addResources(PoolResource.newBuilder().setFlavor("a100").setCount(2))
            .setBilling(Billing.newBuilder()
                    .setMode(Billing.Mode.PREPAID)
                    .setMonths(24)
                    .setAutoRenew(true))
            .setTerm(Term.newBuilder()
                    .setStage(Term.Stage.GRACE)
                    .setExpireTime(Timestamps.parseUnchecked("2026-02-01T23:59:59Z"))
                    .setOrder("o-7"))
            .setRemovalVerb(RemovalVerb.RELEASE)
            .build();

    @BeforeEach
    void sellPrepaidSeats() {
        server.answer(
                PoolServiceGrpc.getQuotePoolMethod(),
                request -> Quote.newBuilder()
                        .setDueNow(usd("2000.00"))
                        .setHourly(usd("0.00"))
                        .setExpireTime(PREPAID.getTerm().getExpireTime())
                        .addLines(Quote.Line.newBuilder()
                                .setFlavor("a100")
                                .setCount(2)
                                .setEach(usd("1000.00")))
                        .build());
        server.answer(PoolServiceGrpc.getCreatePoolMethod(), request -> PREPAID);
        server.answer(PoolServiceGrpc.getResizePoolMethod(), request -> PREPAID);
        server.answer(PoolServiceGrpc.getRenewPoolMethod(), request -> PREPAID);
        server.answer(PoolServiceGrpc.getConvertPoolMethod(), request -> PREPAID);
    }

    @ParameterizedTest
    @CsvSource({
        "pool create train --flavor a100=2 --months 1, CreatePool",
        "pool resize train --flavor a100=4, ResizePool",
        "pool renew train, RenewPool",
        "pool convert train --years 1, ConvertPool"
    })
    void onATerminalMoneyIsSpentOnlyAfterAYes(String line, String method) {
        onTerminal = true;
        typed.addAll(List.of("", "no", "Y"));

        assertThat(tarn(line + " --quote").out()).isEqualTo("""
                Prepaid seats:   2 x a100 at 1000.00 USD
                Due now:         2000.00 USD
                Paid until:      2026-02-01T23:59:59Z
                """);
        assertThat(tarn(line).exitCode()).isEqualTo(1);
        assertThat(tarn(line).err()).contains("Charge 2000.00 USD to project default? [y/N]", "Nothing was done");
        assertThat(methods()).containsOnly("QuotePool");

        assertThat(tarn(line).exitCode()).isZero();
        assertThat(tarn(line + " --yes").err()).contains("2000.00 USD").doesNotContain("[y/N]");
        assertThat(methods()).filteredOn(method::equals).hasSize(2);
    }

    @Test
    void aScriptIsNotAskedAndItsJsonIsOnlyTheReply() {
        Result result = tarn("pool renew train -o json");

        assertThat(JsonParser.parseString(result.out())
                        .getAsJsonObject()
                        .get("name")
                        .getAsString())
                .isEqualTo("train");
        assertThat(result.err()).contains("2000.00 USD").doesNotContain("[y/N]");
        assertThat(tarn("pool renew train --quote -o json").out()).contains("\"dueNow\"");
    }

    @Test
    void payPerUseIsNeverAskedAbout() {
        onTerminal = true;
        server.answer(
                PoolServiceGrpc.getQuotePoolMethod(),
                request -> Quote.newBuilder()
                        .setDueNow(usd("0.00"))
                        .setHourly(usd("3.00"))
                        .build());
        server.answer(
                PoolServiceGrpc.getCreatePoolMethod(),
                request -> PREPAID.toBuilder().clearTerm().build());

        Result result = tarn("pool create train --flavor a100=2");

        assertThat(result.out()).isEqualTo("Created pool train with seats a100=2.\n");
        assertThat(result.err()).contains("3.00 USD an hour");
        assertThat(server.requests(CreatePoolRequest.class).get(0).hasBilling()).isFalse();
    }

    @Test
    void whatIsQuotedIsWhatIsBought() {
        Result created =
                tarn("pool create train --flavor a100 --years 2 --auto-renew --start-time 2025-06-01T08:00+08:00");
        tarn("pool create stock --flavor a100 --billing inventory");
        tarn("pool resize train --flavor a100=3 --billing pay-per-use");
        tarn("pool renew train --months 5");
        tarn("pool convert train --years 3 --auto-renew");

        assertThat(created.out()).endsWith("It is paid until 2026-02-01T23:59:59Z by order o-7.\n");
        List<QuotePoolRequest> quoted = server.requests(QuotePoolRequest.class);
        assertThat(server.requests(CreatePoolRequest.class))
                .containsExactly(quoted.get(0).getCreate(), quoted.get(1).getCreate())
                .map(CreatePoolRequest::getBilling)
                .containsExactly(
                        PREPAID.getBilling().toBuilder()
                                .setStartTime(Timestamps.parseUnchecked("2025-06-01T00:00:00Z"))
                                .build(),
                        Billing.newBuilder().setMode(Billing.Mode.INVENTORY).build());
        assertThat(server.requests(ResizePoolRequest.class))
                .containsExactly(quoted.get(2).getResize())
                .allMatch(resize -> resize.getBillingMode() == Billing.Mode.PAY_PER_USE);
        assertThat(server.requests(RenewPoolRequest.class))
                .containsExactly(quoted.get(3).getRenew())
                .allMatch(renew -> renew.getMonths() == 5);
        assertThat(server.requests(ConvertPoolRequest.class))
                .containsExactly(quoted.get(4).getConvert())
                .allMatch(convert -> convert.getMonths() == 36 && convert.getAutoRenew());
    }

    @Test
    void convertingNeedsALengthOnlyWhereThereIsNoTerm() {
        server.answer(
                PoolServiceGrpc.getGetPoolMethod(),
                request -> request.getPool().equals("train") ? PREPAID : Pool.getDefaultInstance());

        assertThat(tarn("pool convert hourly").err()).contains("Give --months or --years");
        assertThat(tarn("pool convert train").exitCode()).isZero();
        assertThat(server.requests(ConvertPoolRequest.class))
                .map(ConvertPoolRequest::getPool)
                .containsExactly("train");
    }

    @Test
    void aRefusedQuoteBuysNothing() {
        server.answer(PoolServiceGrpc.getQuotePoolMethod(), request -> {
            throw new Refusal(Reason.BUDGET_EXCEEDED, "It is past the budget.");
        });

        assertThat(tarn("pool renew train --yes").err()).contains("BUDGET_EXCEEDED");
        assertThat(methods()).containsExactly("QuotePool");
    }

    @Test
    void autoRenewIsSwitchedAndShown() {
        server.answer(PoolServiceGrpc.getSetAutoRenewMethod(), request -> PREPAID);
        server.answer(PoolServiceGrpc.getGetPoolMethod(), request -> PREPAID);

        assertThat(tarn("pool auto-renew train on").out()).contains("is renewed for 2 years");
        tarn("pool auto-renew train off");

        assertThat(server.requests(SetAutoRenewRequest.class))
                .map(SetAutoRenewRequest::getAutoRenew)
                .containsExactly(true, false);
        assertThat(tarn("pool show train").out())
                .containsPattern("Stage: +GRACE\nExpires: +2026-02-01T23:59:59Z\nAuto-renew: +on, for 2 years")
                .containsPattern("Removal verb: +RELEASE");
    }

    private List<String> methods() {
        return server.calls.stream().map(FakeInstallation.Call::method).toList();
    }

    private static Money usd(String amount) {
        return Money.newBuilder().setAmount(amount).setCurrency("USD").build();
    }
}
