package io.tarn.cli.pools;

import io.tarn.api.v1.Money;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.Quote;
import io.tarn.api.v1.QuotePoolRequest;
import io.tarn.cli.Session;
import io.tarn.cli.Shell;
import io.tarn.cli.options.Consent;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Output;
import java.math.BigDecimal;
import java.util.function.Function;
import java.util.function.Supplier;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every change that has a price, and its steps: show the price, ask if it is due at once, act. */
final class Checkout {
    @Option(names = "--quote", order = 54, description = "Show the price, and change nothing.")
    private boolean quoteOnly;

    @Mixin
    private final Consent consent = new Consent();

    @Mixin
    private final Output output = new Output();

    /** The price goes to standard error, unless it is all that was asked for. A script is never asked. */
    void run(Session session, QuotePoolRequest.Builder change, Supplier<Pool> act, Function<Pool, String> news) {
        Shell shell = session.shell();
        Quote quote = session.api()
                .read(
                        PoolServiceGrpc.getQuotePoolMethod(),
                        change.setProject(session.project()).build());
        if (quoteOnly) {
            output.print(shell, quote, details(quote));
            return;
        }
        details(quote).lines().forEach(shell::tell);
        if (isSomething(quote.getDueNow()) && shell.keyboard().isTerminal()) {
            consent.require(
                    shell, "Charge " + Cells.money(quote.getDueNow()) + " to project " + session.project() + "?");
        }
        Pool pool = act.get();
        output.print(shell, pool, news.apply(pool));
    }

    private static Details details(Quote quote) {
        return new Details()
                .fields(
                        "Prepaid seats",
                        quote.getLinesList().stream()
                                .map(line -> line.getCount() + " x " + line.getFlavor() + " at "
                                        + Cells.money(line.getEach()))
                                .toList())
                .field("Due now", isSomething(quote.getDueNow()) ? Cells.money(quote.getDueNow()) : "nothing")
                .field("Paid until", Cells.time(quote.getExpireTime()))
                .field(
                        "Pay-per-use",
                        isSomething(quote.getHourly())
                                ? Cells.money(quote.getHourly()) + " an hour while all its nodes work"
                                : "");
    }

    private static boolean isSomething(Money money) {
        return !money.getAmount().isEmpty() && new BigDecimal(money.getAmount()).signum() > 0;
    }
}
