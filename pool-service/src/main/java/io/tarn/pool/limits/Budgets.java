package io.tarn.pool.limits;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Budget;
import io.tarn.api.v1.GetBudgetRequest;
import io.tarn.api.v1.Money;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SetBudgetRequest;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Call;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Idempotency;
import io.tarn.pool.ledger.LockedAccount;
import io.tarn.pool.money.Tariff;
import jakarta.inject.Singleton;
import java.math.BigDecimal;
import java.util.Optional;

@Singleton
public final class Budgets {
    private final Database database;
    private final Idempotency idempotency;
    private final Tariff tariff;

    Budgets(Database database, Idempotency idempotency, Tariff tariff) {
        this.database = database;
        this.idempotency = idempotency;
        this.tariff = tariff;
    }

    /** The refusal names no spending, since an operator may not read it. */
    public static void admit(LockedAccount account, BigDecimal spent, BigDecimal dueNow) {
        account.budget().filter(budget -> budget.bars(spent, dueNow)).ifPresent(budget -> {
            Money limit = account.tariff().money(budget.limit());
            throw new Refusal(
                            Reason.BUDGET_EXCEEDED,
                            "New seats would take the project past its budget of %s %s for %s. Someone with the finance role can raise it."
                                    .formatted(limit.getAmount(), limit.getCurrency(), account.presentMonth()))
                    .with("limit", limit.getAmount())
                    .with("month", account.presentMonth());
        });
    }

    Uni<Budget> get(Call call, GetBudgetRequest request) {
        return database.transact(
                transaction -> LockedAccount.of(transaction, call.trace(), tariff, request.getProject())
                        .map(this::describe));
    }

    Uni<Budget> set(Call call, SetBudgetRequest request) {
        Optional<MonthlyBudget> budget = MonthlyBudget.of(request);
        return idempotency.once(
                call,
                request,
                Budget.parser(),
                transaction -> LockedAccount.of(transaction, call.trace(), tariff, request.getProject())
                        .invoke(account -> account.setBudget(budget))
                        .call(LockedAccount::save)
                        .map(this::describe));
    }

    private Budget describe(LockedAccount account) {
        Budget.Builder view =
                Budget.newBuilder().setMonth(account.presentMonth().toString()).setSpent(tariff.money(account.spent()));
        account.budget()
                .ifPresent(budget -> view.setLimit(tariff.money(budget.limit()))
                        .addAllThresholdPercents(budget.thresholdPercents())
                        .setRefuseOverLimit(budget.refuses()));
        return view.build();
    }
}
