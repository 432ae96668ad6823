package io.tarn.pool.pools;

import static java.util.stream.Collectors.joining;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.ListPoolsRequest;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Page;
import io.tarn.pool.ledger.Orders;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.hibernate.reactive.mutiny.Mutiny;

/** Which of a project's pools a caller wants. The caller's text reaches the query only as parameters. */
final class PoolFilter {
    private final List<String> conditions = new ArrayList<>();
    private final List<String> values = new ArrayList<>();

    private PoolFilter() {}

    /** The page's pools, by name. */
    static Uni<List<PoolRow>> select(Mutiny.StatelessSession session, ListPoolsRequest request, Page page) {
        PoolFilter filter = of(request).where("name > %s", page.afterText());
        if (request.getOrderId().isEmpty()) {
            return filter.fetch(session, page);
        }
        return Orders.find(session, request.getProject(), request.getOrderId())
                .chain(order -> order.isPresent()
                        ? filter.where("id = %s", order.get().getPoolId()).fetch(session, page)
                        : Uni.createFrom().item(List.of()));
    }

    private static PoolFilter of(ListPoolsRequest request) {
        if (request.getTagCount() > Tags.MOST) {
            throw Refusal.overLimit("tags a filter", Tags.MOST);
        }
        PoolFilter filter = new PoolFilter()
                .where("project = %s and state <> 'DELETED'", request.getProject())
                .ifGiven("job_types && string_to_array(%s, ',')", names(request.getJobTypeList()))
                .ifGiven("state = any(string_to_array(%s, ','))", names(request.getStateList()))
                .ifGiven("strpos(name, %s) > 0", request.getName().toLowerCase(Locale.ROOT))
                .ifGiven("id = %s", request.getId())
                .ifGiven("network = %s", request.getNetwork());
        // Matched whole, since a key too may hold an equals sign.
        request.getTagList()
                .forEach(tag -> filter.where(
                        "exists (select from jsonb_each_text(tags) where %s in (key, key || '=' || value))", tag));
        return filter;
    }

    private static String names(List<? extends Enum<?>> choices) {
        return choices.stream().distinct().map(Enum::name).collect(joining(","));
    }

    private PoolFilter ifGiven(String condition, String value) {
        return value.isEmpty() ? this : where(condition, value);
    }

    private PoolFilter where(String condition, String value) {
        values.add(value);
        conditions.add(condition.replace("%s", "?" + values.size()));
        return this;
    }

    private Uni<List<PoolRow>> fetch(Mutiny.StatelessSession session, Page page) {
        var query = session.createNativeQuery(
                "select * from pool where " + String.join(" and ", conditions) + " order by name limit "
                        + page.fetchSize(),
                PoolRow.class);
        for (int i = 0; i < values.size(); i++) {
            query.setParameter(i + 1, values.get(i));
        }
        return query.getResultList();
    }
}
