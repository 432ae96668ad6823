package io.tarn.pool.costs;

import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;
import io.tarn.pool.money.Tariff;
import java.time.YearMonth;
import java.util.Optional;

/**
 * The part of the ledger that a request is about.
 *
 * @param project absent for every project
 */
@Rule
record Scope(Optional<String> project, YearMonth first, YearMonth last) {
    static Scope of(Optional<String> project, String fromMonth, String toMonth) {
        YearMonth first = fromMonth.isEmpty() ? YearMonth.of(0, 1) : Tariff.parseMonth("fromMonth", fromMonth);
        YearMonth last = toMonth.isEmpty() ? YearMonth.of(9999, 12) : Tariff.parseMonth("toMonth", toMonth);
        if (last.isBefore(first)) {
            throw Refusal.invalid("toMonth", "must not be before fromMonth, as " + last + " is before " + first + ".");
        }
        return new Scope(project, first, last);
    }

    /** SQL on the table {@code charge}. It takes the project, or "" for all, and the two months as $1 to $3. */
    String condition() {
        return (project.isPresent() ? "charge.project = $1" : "$1::text = ''") + " and charge.month between $2 and $3";
    }
}
