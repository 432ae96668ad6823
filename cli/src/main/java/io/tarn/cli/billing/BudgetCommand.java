package io.tarn.cli.billing;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.tarn.api.v1.Budget;
import io.tarn.api.v1.GetBudgetRequest;
import io.tarn.api.v1.LimitServiceGrpc;
import io.tarn.api.v1.SetBudgetRequest;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.options.Converters;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Output;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "budget", description = "Show the project's monthly budget and what is spent; or set or remove it.")
public final class BudgetCommand implements Runnable {
    private final Session session;

    @Mixin
    private final Output shown = new Output();

    public BudgetCommand(Session session) {
        this.session = session;
    }

    enum OverLimit {
        WARN,
        REFUSE
    }

    static final class OverLimits extends Converters.Choice<OverLimit> {
        OverLimits() {
            super(OverLimit.class);
        }
    }

    @Override
    public void run() {
        print(get(), shown);
    }

    @Command(
            name = "set",
            description = "Set the monthly budget. What is not given stays as it is.",
            footer = {"%nExample:", "  tarn billing budget set 5000 --warn-at 50,90 --over-limit refuse"})
    void set(
            @Parameters(paramLabel = "AMOUNT", arity = "0..1", description = "The limit for each month.") @Nullable
                    String amount,
            @Option(
                            names = "--warn-at",
                            paramLabel = "PERCENT",
                            split = ",",
                            converter = Converters.Positive.class,
                            description = "Percentages of the limit that each bring a warning; at first 50,80,100.")
                    @Nullable
                    List<Integer> thresholds,
            @Option(
                            names = "--over-limit",
                            paramLabel = "WHAT",
                            converter = OverLimits.class,
                            description = "warn (at first), or refuse new seats past the limit.")
                    @Nullable
                    OverLimit overLimit,
            @Mixin Output output) {
        if (amount != null && amount.isBlank()) {
            throw Failure.usage("AMOUNT is empty. To have no budget, run 'tarn billing budget remove'.");
        }
        Budget present = get();
        if (amount == null && !present.hasLimit()) {
            throw Failure.usage("Project " + session.project() + " has no budget yet. Give an AMOUNT.");
        }
        SetBudgetRequest request = SetBudgetRequest.newBuilder()
                .setProject(session.project())
                .setAmount(requireNonNullElse(amount, present.getLimit().getAmount()))
                .addAllThresholdPercents(requireNonNullElse(thresholds, present.getThresholdPercentsList()))
                .setRefuseOverLimit(overLimit == null ? present.getRefuseOverLimit() : overLimit == OverLimit.REFUSE)
                .build();
        print(session.api().change(LimitServiceGrpc.getSetBudgetMethod(), request), output);
    }

    @Command(name = "remove", description = "Remove the budget.")
    void remove(@Mixin Output output) {
        SetBudgetRequest request =
                SetBudgetRequest.newBuilder().setProject(session.project()).build();
        print(session.api().change(LimitServiceGrpc.getSetBudgetMethod(), request), output);
    }

    private Budget get() {
        GetBudgetRequest request =
                GetBudgetRequest.newBuilder().setProject(session.project()).build();
        return session.api().read(LimitServiceGrpc.getGetBudgetMethod(), request);
    }

    private void print(Budget budget, Output output) {
        Details details = new Details()
                .field("Limit", budget.hasLimit() ? Cells.money(budget.getLimit()) + " a month" : "none")
                .field("Month", budget.getMonth())
                .field("Spent", Cells.money(budget.getSpent()));
        if (budget.hasLimit()) {
            details.field(
                            "Warn at",
                            budget.getThresholdPercentsList().stream()
                                    .map(percent -> percent + "%")
                                    .collect(joining(", ")))
                    .field("Over limit", budget.getRefuseOverLimit() ? "refuse new seats" : "warn");
        }
        output.print(session.shell(), budget, details);
    }
}
