package io.tarn.pool.limits;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.ListQuotasRequest;
import io.tarn.api.v1.ListQuotasResponse;
import io.tarn.api.v1.Quota;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SetQuotaRequest;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Page;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Idempotency;
import io.tarn.kit.store.Transaction;
import io.tarn.pool.flavors.Flavors;
import io.tarn.pool.ledger.LockedAccount;
import io.tarn.pool.money.Tariff;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;

/** How many seats of each flavor a project may have open, or keep for their jobs while they close. */
@Singleton
public final class Quotas {
    private final Database database;
    private final Idempotency idempotency;
    private final Tariff tariff;

    Quotas(Database database, Idempotency idempotency, Tariff tariff) {
        this.database = database;
        this.idempotency = idempotency;
        this.tariff = tariff;
    }

    /** Refuses more seats of a flavor than its quota has room for. They must not have been saved yet. */
    public static Uni<?> admit(Transaction transaction, LockedAccount account, Map<String, Integer> opening) {
        return of(transaction, account.project()).invoke(quotas -> {
            for (Quota quota : quotas) {
                int asked = opening.getOrDefault(quota.getFlavor(), 0);
                if (quota.hasSeats() && asked > 0 && quota.getUsed() + asked > quota.getSeats()) {
                    throw exceeded(quota, asked);
                }
            }
        });
    }

    Uni<ListQuotasResponse> list(Call call, ListQuotasRequest request) {
        Page page = Page.of(request.getPageSize(), request.getPageToken(), "quotas", request.getProject());
        return database.transact(transaction -> of(transaction, request.getProject()))
                .map(all -> page.slice(
                        all.stream()
                                .filter(quota -> quota.getFlavor().compareTo(page.afterText()) > 0)
                                .toList(),
                        Quota::getFlavor))
                .map(slice -> ListQuotasResponse.newBuilder()
                        .addAllQuotas(slice.items())
                        .setNextPageToken(slice.nextPageToken())
                        .build());
    }

    Uni<Quota> set(Call call, SetQuotaRequest request) {
        if (request.getSeats() < 0) {
            throw Refusal.invalid("seats", "must not be negative.");
        }
        String project = request.getProject();
        String flavor = request.getFlavor();
        return idempotency.once(
                call,
                request,
                Quota.parser(),
                transaction -> LockedAccount.of(transaction, call.trace(), tariff, project)
                        .chain(() -> Flavors.require(transaction.session(), flavor))
                        .chain(() -> request.hasSeats()
                                ? transaction.execute(
                                        "insert into quota values ($1, $2, $3) on conflict (project,"
                                                + " flavor) do update set seats = excluded.seats",
                                        project,
                                        flavor,
                                        request.getSeats())
                                : transaction.execute(
                                        "delete from quota where project = $1 and flavor = $2", project, flavor))
                        .chain(() -> of(transaction, project))
                        .map(all -> all.stream()
                                .filter(quota -> quota.getFlavor().equals(flavor))
                                .findFirst()
                                .orElse(Quota.newBuilder().setFlavor(flavor).build())));
    }

    /** Of each flavor that the project has a quota for, or a seat of. */
    private static Uni<List<Quota>> of(Transaction transaction, String project) {
        return transaction
                .select("""
                select flavor, seats, coalesce(used, 0)::integer
                from (select flavor, seats from quota where project = $1) quota
                full join (
                    select flavor, count(*) as used from pool join seat on seat.pool_id = pool.id
                    where project = $1 and pool.state <> 'DELETED' and seat.state <> 'CLOSED'
                        and (seat.state <> 'CLOSING' or draining)
                    group by flavor) taken using (flavor)
                order by flavor""", project)
                .map(rows -> rows.stream()
                        .map(row -> {
                            Quota.Builder quota = Quota.newBuilder()
                                    .setFlavor((String) row[0])
                                    .setUsed((Integer) row[2]);
                            return (row[1] == null ? quota : quota.setSeats((Integer) row[1])).build();
                        })
                        .toList());
    }

    private static Refusal exceeded(Quota quota, int asked) {
        return new Refusal(
                        Reason.QUOTA_EXCEEDED,
                        "The project's quota of flavor %s is %d; it has %d and asks for %d more. A platform-admin can raise it."
                                .formatted(Refusal.quote(quota.getFlavor()), quota.getSeats(), quota.getUsed(), asked))
                .with("flavor", quota.getFlavor())
                .with("limit", quota.getSeats())
                .with("used", quota.getUsed())
                .with("asked", asked);
    }
}
