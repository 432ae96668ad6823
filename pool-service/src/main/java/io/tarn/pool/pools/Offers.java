package io.tarn.pool.pools;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.BillingEvent;
import io.tarn.api.v1.ConvertPoolRequest;
import io.tarn.api.v1.CreatePoolRequest;
import io.tarn.api.v1.JobType;
import io.tarn.api.v1.Order;
import io.tarn.api.v1.Permission;
import io.tarn.api.v1.PoolResource;
import io.tarn.api.v1.Quote;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.RenewPoolRequest;
import io.tarn.api.v1.ResizePoolRequest;
import io.tarn.api.v1.SetAutoRenewRequest;
import io.tarn.contracts.Refusal;
import io.tarn.kit.access.Access;
import io.tarn.kit.access.Caller;
import io.tarn.kit.api.Call;
import io.tarn.kit.rules.JobTypes;
import io.tarn.kit.rules.Limits;
import io.tarn.kit.rules.Names;
import io.tarn.kit.store.Transaction;
import io.tarn.pool.limits.Budgets;
import io.tarn.pool.limits.Quotas;
import io.tarn.pool.money.Tariff;
import io.tarn.pool.networks.Networks;
import io.tarn.pool.seats.Renters;
import io.tarn.pool.seats.Resize;
import io.tarn.pool.seats.RunningJobs;
import io.tarn.pool.terms.Purchase;
import io.tarn.pool.terms.Term;
import jakarta.inject.Singleton;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Works out each change to what a project rents. A method checks its request at once, and gives the work to do under lock. */
@Singleton
final class Offers {
    private final PoolLocks locks;
    private final Tariff tariff;
    private final Limits limits;

    Offers(PoolLocks locks, Tariff tariff, Limits limits) {
        this.locks = locks;
        this.tariff = tariff;
        this.limits = limits;
    }

    Function<Transaction, Uni<Offer>> create(Call call, String project, CreatePoolRequest request) {
        String name = Names.label("name", request.getName(), 4, 32);
        Map<String, String> tags = Tags.checked(request.getTagsMap());
        List<PoolResource> resources = Resize.checked(request.getResourcesList());
        List<JobType> jobTypes =
                request.getJobTypesCount() == 0 ? JobTypes.ALL : JobTypes.checked(request.getJobTypesList());
        Billing billing = request.getBilling();
        Billing.Mode mode = orElse(billing.getMode(), Billing.Mode.PAY_PER_USE);
        if (mode != Billing.Mode.PREPAID
                && (billing.getMonths() != 0 || billing.hasStartTime() || billing.getAutoRenew())) {
            throw Refusal.invalid("billing", "has months, startTime and autoRenew only when its mode is PREPAID.");
        }
        return transaction -> locks.create(
                        transaction,
                        call.trace(),
                        new PoolRow(project, name, request.getPlacement(), mode, transaction.now()))
                .call(pool -> join(pool, request.getNetwork()))
                .chain(pool -> {
                    pool.row.setTags(tags);
                    pool.row.setJobTypes(jobTypes);
                    pool.row.autoRenew = billing.getAutoRenew();
                    return reshape(
                            call.caller(),
                            pool,
                            resources,
                            RunningJobs.NONE,
                            mode,
                            () -> Purchase.ofNewPool(billing, call.caller().isPlatformAdmin(), pool.now, tariff));
                });
    }

    Function<Transaction, Uni<Offer>> resize(
            Call call, String project, ResizePoolRequest request, RunningJobs running) {
        List<PoolResource> resources = Resize.checked(request.getResourcesList());
        return transaction -> lock(transaction, call, project, request.getPool())
                .invoke(pool -> Resize.requireCounts(pool.facts(), request.getExpectedCountsMap()))
                .chain(pool -> reshape(
                        call.caller(),
                        pool,
                        resources,
                        running,
                        orElse(request.getBillingMode(), pool.row.billingMode),
                        () -> Purchase.joining(Order.Type.EXPANSION, new Prepayments(pool).requireTerm(), pool.now)
                                .orThrow()));
    }

    Function<Transaction, Uni<Offer>> renew(Call call, String project, RenewPoolRequest request) {
        return transaction -> lock(transaction, call, project, request.getPool())
                .map(pool -> {
                    Term term = new Prepayments(pool).requireTerm();
                    int months = Term.checkedMonths(
                            "months", request.getMonths() == 0 ? pool.row.lastMonths : request.getMonths());
                    return prepay(
                            call.caller(),
                            pool,
                            Purchase.ofRenewal(term, months, tariff),
                            pool.openSeats(Billing.Mode.PREPAID));
                });
    }

    Function<Transaction, Uni<Offer>> convert(Call call, String project, ConvertPoolRequest request) {
        return transaction -> lock(transaction, call, project, request.getPool())
                .map(pool -> {
                    List<SeatRow> seats = pool.openSeats(Billing.Mode.PAY_PER_USE);
                    if (seats.isEmpty()) {
                        throw new Refusal(
                                        Reason.NOTHING_TO_CONVERT,
                                        "Pool " + Refusal.quote(pool.row.name) + " has no pay-per-use seat.")
                                .with("pool", pool.row.name);
                    }
                    if (pool.row.term().isPresent() && request.getMonths() != 0) {
                        throw Refusal.invalid(
                                "months", "must be left out: the pool has a term, and the seats end with it.");
                    }
                    Purchase purchase = pool.row
                            .term()
                            .map(term -> Purchase.joining(Order.Type.CONVERSION, term, pool.now)
                                    .orThrow())
                            .orElseGet(() -> Purchase.ofNewTerm(
                                    Order.Type.CONVERSION,
                                    pool.now,
                                    Term.checkedMonths("months", request.getMonths()),
                                    tariff));
                    seats.forEach(seat -> pool.readings.stop(seat.id, purchase.start()));
                    if (request.getAutoRenew()) {
                        requirePrices(call.caller(), pool, pool.openSeats(Billing.Mode.PREPAID));
                        pool.row.autoRenew = true;
                    }
                    return prepay(call.caller(), pool, purchase, seats);
                });
    }

    Function<Transaction, Uni<Offer>> setAutoRenew(Call call, SetAutoRenewRequest request) {
        return transaction -> lock(transaction, call, request.getProject(), request.getPool())
                .map(pool -> {
                    Prepayments prepayments = new Prepayments(pool);
                    prepayments.requireTerm();
                    List<SeatRow> seats = pool.openSeats(Billing.Mode.PREPAID);
                    if (request.getAutoRenew()) {
                        requirePrices(call.caller(), pool, seats);
                    }
                    if (pool.row.autoRenew != request.getAutoRenew()) {
                        pool.row.autoRenew = request.getAutoRenew();
                        prepayments.tell(
                                BillingEvent.Type.AUTO_RENEW_CHANGED,
                                seats,
                                pool.now,
                                (request.getAutoRenew() ? "now" : "no longer") + " renewed automatically");
                    }
                    return new Offer(pool, List.of(), Set.of(Billing.Mode.PREPAID));
                });
    }

    private static Uni<?> join(LockedPool pool, String network) {
        if (network.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        pool.row.network = network;
        return Networks.hold(pool.transaction, pool.row.project, network).invoke(cidr -> pool.row.cidr = cidr);
    }

    private Uni<Offer> reshape(
            Caller caller,
            LockedPool pool,
            List<PoolResource> resources,
            RunningJobs running,
            Billing.Mode mode,
            Supplier<Purchase> purchase) {
        return pool.loadFlavors(resources.stream().map(PoolResource::getFlavor).toList())
                .map(loaded -> Resize.plan(pool.facts(), resources, pool.flavors, running, limits.poolNodes())
                        .orThrow())
                .call(plan -> Quotas.admit(pool.transaction, pool.account, plan.opening()))
                .map(plan -> {
                    Set<Billing.Mode> kinds = EnumSet.noneOf(Billing.Mode.class);
                    List<Quote.Line> lines = List.of();
                    if (pool.row.setEngineSizes(resources)) {
                        Access.decide(caller, Permission.POOLS_MANAGE, pool.row.project)
                                .orThrow();
                    }
                    if (!plan.removal().seats().isEmpty()) {
                        kinds.add(Billing.Mode.PAY_PER_USE);
                        pool.remove(plan.removal(), caller.name());
                    }
                    if (!plan.opening().isEmpty()) {
                        kinds.add(mode);
                        lines = add(caller, pool, plan.opening(), mode, purchase);
                    }
                    return new Offer(pool, lines, kinds, plan.removal().describe());
                });
    }

    private List<Quote.Line> add(
            Caller caller,
            LockedPool pool,
            Map<String, Integer> opening,
            Billing.Mode mode,
            Supplier<Purchase> purchase) {
        opening.keySet().forEach(flavor -> Renters.requirePrice(caller, pool.flavor(flavor), mode));
        BigDecimal spentBefore = pool.account.spent();
        List<SeatRow> seats = pool.open(opening, mode);
        List<Quote.Line> lines = mode == Billing.Mode.PREPAID
                ? new Prepayments(pool).buy(purchase.get(), seats, caller.name())
                : List.of();
        if (mode == Billing.Mode.INVENTORY) {
            Renters.requireRole(caller, pool.row.project, mode);
        } else if (mode == Billing.Mode.PAY_PER_USE
                || Access.allows(caller, Permission.BILLING_READ, pool.row.project)) {
            // Not for others: whether a given sum still fits would tell them what has been spent.

            Budgets.admit(pool.account, spentBefore, Offer.total(lines));
        }
        return lines;
    }

    private static Offer prepay(Caller caller, LockedPool pool, Purchase purchase, List<SeatRow> seats) {
        requirePrices(caller, pool, seats);
        return new Offer(pool, new Prepayments(pool).buy(purchase, seats, caller.name()), Set.of(Billing.Mode.PREPAID));
    }

    private static void requirePrices(Caller caller, LockedPool pool, List<SeatRow> seats) {
        seats.forEach(seat -> Renters.requirePrice(caller, pool.flavor(seat.flavor), Billing.Mode.PREPAID));
    }

    private Uni<LockedPool> lock(Transaction transaction, Call call, String project, String name) {
        return locks.named(transaction, call.trace(), project, name).invoke(LockedPool::requireNotDeleting);
    }

    private static Billing.Mode orElse(Billing.Mode asked, Billing.Mode usual) {
        return asked == Billing.Mode.MODE_UNSPECIFIED ? usual : asked;
    }
}
