package io.tarn.pool.ledger;

import io.tarn.pool.limits.MonthlyBudget;
import io.tarn.pool.money.Tariff;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "account")
class AccountRow {
    @Id
    String project;

    long lastSequence;
    String openMonth;

    @Nullable
    BigDecimal budget;

    Integer[] thresholdPercents = {};
    boolean refuseOverLimit;

    AccountRow() {}

    AccountRow(String project, Tariff tariff, Instant now) {
        this.project = project;

        this.openMonth = tariff.monthOf(now).toString();
    }

    Optional<MonthlyBudget> budget() {
        return Optional.ofNullable(budget)
                .map(limit -> new MonthlyBudget(limit, List.of(thresholdPercents), refuseOverLimit));
    }
}
