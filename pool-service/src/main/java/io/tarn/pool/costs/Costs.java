package io.tarn.pool.costs;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Cost;
import io.tarn.api.v1.ListAllCostsRequest;
import io.tarn.api.v1.ListCostsRequest;
import io.tarn.api.v1.ListCostsResponse;
import io.tarn.api.v1.Money;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Page;
import io.tarn.kit.store.Database;
import io.tarn.pool.money.Tariff;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** Sums of the ledger. */
@Singleton
final class Costs {
    /**
     * Names hold no space and the tag comes last, so {@code key} tells groups apart and sorts them. Sums leave as text,
     * which is exact.
     */
    private static final String SUMS = """
            select to_jsonb(sums) from (
                select project, month, pool, flavor, tag,
                    concat_ws(' ', project, month, pool, flavor, tag) collate "C" as key,
                    count(*) as charges,
                    sum(amount)::text as total,
                    (sum(amount) filter (where kind = 'USAGE'))::text as usage,
                    (sum(amount) filter (where kind = 'PURCHASE'))::text as purchases,
                    (sum(amount) filter (where kind = 'REFUND'))::text as refunds,
                    (sum(amount) filter (where kind = 'ADJUSTMENT'))::text as adjustments,
                    (sum(sum(amount)) over ())::text as total_of_all
                from (
                    select project, kind, amount, tags ->> $4::text as tag,
                        case when $5 then month else '' end as month,
                        case when $6 then pool else '' end as pool,
                        case when $7 then flavor else '' end as flavor
                    from charge where %s and ($8::text = '' or pool = $8)
                ) chosen
                group by project, month, pool, flavor, tag
            ) sums
            where key > $9 order by key limit $10::integer""";

    private final Database database;
    private final Tariff tariff;

    Costs(Database database, Tariff tariff) {
        this.database = database;
        this.tariff = tariff;
    }

    Uni<ListCostsResponse> ofProject(Call call, ListCostsRequest request) {
        return list(Optional.of(request.getProject()), request);
    }

    Uni<ListCostsResponse> ofAll(Call call, ListAllCostsRequest request) {
        return list(
                Optional.empty(),
                ListCostsRequest.newBuilder()
                        .setPageSize(request.getPageSize())
                        .setPageToken(request.getPageToken())
                        .setFromMonth(request.getFromMonth())
                        .setToMonth(request.getToMonth())
                        .addAllGroupBy(request.getGroupByList())
                        .setGroupByTag(request.getGroupByTag())
                        .build());
    }

    private Uni<ListCostsResponse> list(Optional<String> project, ListCostsRequest request) {
        Scope scope = Scope.of(project, request.getFromMonth(), request.getToMonth());
        List<Cost.Dimension> by = request.getGroupByList();
        if (by.contains(Cost.Dimension.DIMENSION_UNSPECIFIED)) {
            throw Refusal.invalid("groupBy", "must be MONTH, POOL or FLAVOR.");
        }
        String tag = request.getGroupByTag();
        Page page = Page.of(request.getPageSize(), request.getPageToken(), "costs", scope, by, tag, request.getPool());
        return database.transact(transaction -> transaction.select(
                        SUMS.formatted(scope.condition()),
                        project.orElse(""),
                        scope.first().toString(),
                        scope.last().toString(),
                        tag,
                        by.contains(Cost.Dimension.MONTH),
                        by.contains(Cost.Dimension.POOL),
                        by.contains(Cost.Dimension.FLAVOR),
                        request.getPool(),
                        page.afterText(),
                        page.fetchSize()))
                .map(rows -> rows.stream().map(row -> (JsonObject) row[0]).toList())
                .map(groups -> page.slice(groups, group -> group.getString("key")))
                .map(slice -> ListCostsResponse.newBuilder()
                        .setTotal(totalOfAll(slice.items()))
                        .addAllCosts(slice.map(this::toCost))
                        .setNextPageToken(slice.nextPageToken())
                        .build());
    }

    private Money totalOfAll(List<JsonObject> groups) {
        return groups.isEmpty() ? tariff.money(BigDecimal.ZERO) : money(groups.get(0), "total_of_all");
    }

    private Cost toCost(JsonObject group) {
        Cost.Builder cost = Cost.newBuilder()
                .setProject(group.getString("project"))
                .setMonth(group.getString("month"))
                .setPool(group.getString("pool"))
                .setFlavor(group.getString("flavor"))
                .setTotal(money(group, "total"))
                .setUsage(money(group, "usage").getAmount())
                .setPurchases(money(group, "purchases").getAmount())
                .setRefunds(money(group, "refunds").getAmount())
                .setAdjustments(money(group, "adjustments").getAmount())
                .setCharges(group.getLong("charges"));
        Optional.ofNullable(group.getString("tag")).ifPresent(cost::setTagValue);
        return cost.build();
    }

    private Money money(JsonObject group, String sum) {
        BigDecimal amount =
                Optional.ofNullable(group.getString(sum)).map(BigDecimal::new).orElse(BigDecimal.ZERO);
        return tariff.money(amount);
    }
}
