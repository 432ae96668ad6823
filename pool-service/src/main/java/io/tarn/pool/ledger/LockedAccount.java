package io.tarn.pool.ledger;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.BillingEvent;
import io.tarn.api.v1.BudgetWarning;
import io.tarn.api.v1.Charge;
import io.tarn.api.v1.LedgerRestored;
import io.tarn.api.v1.Money;
import io.tarn.api.v1.MonthClosed;
import io.tarn.kit.api.Trace;
import io.tarn.kit.events.Event;
import io.tarn.kit.restore.Restore;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Transaction;
import io.tarn.pool.limits.MonthlyBudget;
import io.tarn.pool.money.Tariff;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A project's ledger, locked until the transaction ends. Whatever changes a project's pools or money takes this lock
 * first, so its sequence has no gaps, and its quotas and budget hold against racing calls.
 */
public final class LockedAccount {
    private final Transaction transaction;
    private final Trace trace;
    private final Tariff tariff;
    private final AccountRow row;
    private final boolean isNew;
    private final Map<YearMonth, Month> openMonths = new TreeMap<>();
    private final Set<YearMonth> changedMonths = new TreeSet<>();
    private final List<BillingEvent> events = new ArrayList<>();
    private boolean budgetChanged;

    private LockedAccount(
            Transaction transaction, Trace trace, Tariff tariff, String project, @Nullable AccountRow found) {
        this.transaction = transaction;
        this.trace = trace;
        this.tariff = tariff;
        this.isNew = found == null;
        this.row = found == null ? new AccountRow(project, tariff, transaction.now()) : found;
    }

    public static Uni<LockedAccount> of(Transaction transaction, Trace trace, Tariff tariff, String project) {
        return transaction
                .lock("account/" + project)
                .chain(() -> transaction.session().get(AccountRow.class, project))
                .map(found -> new LockedAccount(transaction, trace, tariff, project, found))
                .call(LockedAccount::loadMonths)
                .call(account -> account.isNew
                        ? account.skipPastLatestRestore()
                        : Uni.createFrom().voidItem());
    }

    /** A project of this name may have had events that a restore took away. */
    private Uni<?> skipPastLatestRestore() {
        return Restore.latest(transaction).invoke(latest -> latest.ifPresent(this::skipPast));
    }

    /** Goes on from a number that the installation which was backed up cannot have reached. */
    void skipPast(Restore restore) {
        LedgerRestored.Builder restored = LedgerRestored.newBuilder()
                .setKeptSequence(row.lastSequence)
                .setRestoreTime(Times.toProto(restore.time()));
        row.lastSequence = Math.max(row.lastSequence, restore.firstNumber());
        tell(BillingEvent.newBuilder().setType(BillingEvent.Type.RESTORED).setRestore(restored));
    }

    private Uni<?> loadMonths() {
        return transaction
                .select(
                        "select month, total::text, charges, warned_percent from account_month where project = $1 and month >= $2",
                        row.project,
                        row.openMonth)
                .invoke(rows -> rows.forEach(month -> openMonths.put(
                        YearMonth.parse((String) month[0]),
                        new Month(new BigDecimal((String) month[1]), (Long) month[2], (Integer) month[3]))));
    }

    public String project() {
        return row.project;
    }

    public Tariff tariff() {
        return tariff;
    }

    public Optional<MonthlyBudget> budget() {
        return row.budget();
    }

    public YearMonth presentMonth() {
        return monthFor(transaction.now());
    }

    public BigDecimal spent() {
        return month(presentMonth()).total();
    }

    /** A new limit is warned of afresh. */
    public void setBudget(Optional<MonthlyBudget> budget) {
        if (row.budget == null
                || budget.isEmpty()
                || row.budget.compareTo(budget.get().limit()) != 0) {
            put(presentMonth(), month(presentMonth()).warnedAt(0));
        }
        row.budget = budget.map(MonthlyBudget::limit).orElse(null);
        row.thresholdPercents =
                budget.map(MonthlyBudget::thresholdPercents).orElse(List.of()).toArray(Integer[]::new);
        row.refuseOverLimit = budget.map(MonthlyBudget::refuses).orElse(false);
        changedMonths.add(presentMonth());
        budgetChanged = true;
    }

    /** Adds a line, which counts in the month of the given time or, if that is closed, in the first that is not. */
    public void charge(Charge draft, Instant countsAt) {
        YearMonth month = monthFor(countsAt);
        put(month, month(month).plus(Charges.amount(draft)));
        Charge charge = draft.toBuilder()
                .setProject(row.project)
                .setCurrency(tariff.currency().getCurrencyCode())
                .setMonth(month.toString())
                .setCreateTime(Times.toProto(transaction.now()))
                .setSequence(row.lastSequence + 1)
                .build();
        tell(BillingEvent.newBuilder()
                .setId(charge.getId())
                .setType(
                        charge.getKind() == Charge.Kind.REFUND ? BillingEvent.Type.REFUNDED : BillingEvent.Type.CHARGED)
                .setCharge(charge));
    }

    public void tell(BillingEvent.Builder event) {
        events.add(event.setId(event.getId().isEmpty() ? UUID.randomUUID().toString() : event.getId())
                .setProject(row.project)
                .setSequence(++row.lastSequence)
                .setTime(Times.toProto(transaction.now()))
                .build());
    }

    /** Closes the open months before this one. Their usage must have been charged. */
    public void closeMonthsBefore(YearMonth first) {
        for (YearMonth month = YearMonth.parse(row.openMonth); month.isBefore(first); month = month.plusMonths(1)) {
            tell(BillingEvent.newBuilder()
                    .setId(Charges.id(row.project + "/closed/" + month))
                    .setType(BillingEvent.Type.MONTH_CLOSED)
                    .setMonth(MonthClosed.newBuilder()
                            .setMonth(month.toString())
                            .setTotal(tariff.money(month(month).total()))
                            .setCharges(month(month).charges())));
            row.openMonth = month.plusMonths(1).toString();
        }
    }

    public Uni<Void> save() {
        budget().ifPresent(budget -> List.copyOf(changedMonths).forEach(month -> warn(budget, month)));
        if (!isNew && !budgetChanged && events.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        events.forEach(event -> transaction.raise(
                new Event<>(event.getId(), row.project, Times.fromProto(event.getTime()), trace, event)));
        return (isNew
                        ? transaction.session().insert(row)
                        : transaction.session().update(row))
                .call(() -> transaction.insert(
                        events.stream().map(BillingEventRow::new).toList()))
                .call(() -> transaction.insert(events.stream()
                        .filter(BillingEvent::hasCharge)
                        .map(event -> new ChargeRow(event.getCharge()))
                        .toList()))
                .call(() -> Transaction.each(changedMonths, this::saveMonth));
    }

    private void warn(MonthlyBudget budget, YearMonth month) {
        for (int percent : budget.reached(month(month).total(), month(month).warnedPercent())) {
            Money limit = tariff.money(budget.limit());
            put(month, month(month).warnedAt(percent));
            tell(BillingEvent.newBuilder()
                    .setType(BillingEvent.Type.BUDGET_WARNING)
                    .setBudget(BudgetWarning.newBuilder()
                            .setMonth(month.toString())
                            .setThresholdPercent(percent)
                            .setLimit(limit)
                            .setSpent(tariff.money(month(month).total()))
                            .setMessage("Project %s has reached %d%% of its budget of %s %s for %s."
                                    .formatted(row.project, percent, limit.getAmount(), limit.getCurrency(), month))));
        }
    }

    private Uni<?> saveMonth(YearMonth name) {
        Month month = month(name);
        return transaction.execute(
                """
                insert into account_month values ($1, $2, $3::text::numeric, $4, $5) on conflict (project, month) do update
                set total = excluded.total, charges = excluded.charges, warned_percent = excluded.warned_percent""",
                row.project,
                name.toString(),
                month.total().toPlainString(),
                month.charges(),
                month.warnedPercent());
    }

    private YearMonth monthFor(Instant time) {
        return Collections.max(List.of(tariff.monthOf(time), YearMonth.parse(row.openMonth)));
    }

    private Month month(YearMonth name) {
        return openMonths.getOrDefault(name, new Month(BigDecimal.ZERO, 0, 0));
    }

    private void put(YearMonth name, Month month) {
        openMonths.put(name, month);
        changedMonths.add(name);
    }

    private record Month(BigDecimal total, long charges, int warnedPercent) {
        Month plus(BigDecimal amount) {
            return new Month(total.add(amount), charges + 1, warnedPercent);
        }

        Month warnedAt(int percent) {
            return new Month(total, charges, percent);
        }
    }
}
