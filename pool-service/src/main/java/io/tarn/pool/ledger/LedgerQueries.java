package io.tarn.pool.ledger;

import static java.util.stream.Collectors.joining;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Charge;
import io.tarn.api.v1.GetOrderRequest;
import io.tarn.api.v1.ListBillingEventsRequest;
import io.tarn.api.v1.ListBillingEventsResponse;
import io.tarn.api.v1.ListChargesRequest;
import io.tarn.api.v1.ListChargesResponse;
import io.tarn.api.v1.ListOrdersRequest;
import io.tarn.api.v1.ListOrdersResponse;
import io.tarn.api.v1.Order;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Page;
import io.tarn.kit.store.Database;
import io.tarn.pool.money.Tariff;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

@Singleton
final class LedgerQueries {
    private final Database database;

    LedgerQueries(Database database) {
        this.database = database;
    }

    Uni<ListChargesResponse> charges(Call call, ListChargesRequest request) {
        List<Object> listing = new ArrayList<>(List.of(
                request.getNewestFirst() ? "charges, newest first" : "charges",
                request.getProject(),
                request.getPool(),
                request.getMonth()));
        Map<String, String> filters = new TreeMap<>(Map.of("project", request.getProject()));
        if (!request.getPool().isEmpty()) {
            filters.put("pool", request.getPool());
        }
        if (!request.getMonth().isEmpty()) {
            filters.put("month", Tariff.parseMonth("month", request.getMonth()).toString());
        }
        if (!request.getOrder().isEmpty()) {
            filters.put("orderId", request.getOrder());
            listing.add(request.getOrder());
        }
        Page page = Page.of(request.getPageSize(), request.getPageToken(), listing.toArray());
        String matches = filters.keySet().stream()
                .map(field -> "c." + field + " = :" + field)
                .collect(joining(" and "));
        String onward = request.getNewestFirst()
                ? "c.sequence < :last order by c.sequence desc"
                : "c.sequence > :last order by c.sequence";
        long last = page.afterNumber(request.getNewestFirst() ? Long.MAX_VALUE : 0);
        return database.read(session -> {
                    var query = session.createSelectionQuery(
                            "from ChargeRow c where " + matches + " and " + onward, ChargeRow.class);
                    filters.forEach(query::setParameter);
                    return query.setParameter("last", last)
                            .setMaxResults(page.fetchSize())
                            .getResultList();
                })
                .map(rows -> page.slice(
                        rows.stream().map(ChargeRow::toProto).toList(), Charge::getSequence, Charge::getSerializedSize))
                .map(slice -> ListChargesResponse.newBuilder()
                        .addAllCharges(slice.items())
                        .setNextPageToken(slice.nextPageToken())
                        .build());
    }

    Uni<ListOrdersResponse> orders(Call call, ListOrdersRequest request) {
        Page page = Page.of(
                request.getPageSize(), request.getPageToken(), "orders", request.getProject(), request.getPool());
        return database.read(session -> session.createSelectionQuery("""
                        from BillingEventRow where project = :project and orderId is not null
                        and (:pool = '' or orderPool = :pool) and sequence < :before order by sequence desc""", BillingEventRow.class)
                        .setParameter("project", request.getProject())
                        .setParameter("pool", request.getPool())
                        .setParameter("before", page.afterNumber(Long.MAX_VALUE))
                        .setMaxResults(page.fetchSize())
                        .getResultList())
                .map(rows -> slice(page, rows))
                .map(slice -> ListOrdersResponse.newBuilder()
                        .addAllOrders(slice.map(event -> event.toProto().getOrder()))
                        .setNextPageToken(slice.nextPageToken())
                        .build());
    }

    Uni<Order> order(Call call, GetOrderRequest request) {
        return database.read(session -> Orders.find(session, request.getProject(), request.getOrder()))
                .map(order -> order.orElseThrow(() -> Refusal.notFound("order", request.getOrder())));
    }

    Uni<ListBillingEventsResponse> events(Call call, ListBillingEventsRequest request) {
        if (request.getAfterSequence() < 0) {
            throw Refusal.invalid("afterSequence", "must not be negative.");
        }
        Page page = Page.of(
                request.getPageSize(),
                request.getPageToken(),
                "billingEvents",
                request.getProject(),
                request.getAfterSequence());
        return database.read(session -> session.createSelectionQuery(
                                "from BillingEventRow where project = :project and sequence > :after order by sequence",
                                BillingEventRow.class)
                        .setParameter("project", request.getProject())
                        .setParameter("after", page.afterNumber(request.getAfterSequence()))
                        .setMaxResults(page.fetchSize())
                        .getResultList())
                .map(rows -> slice(page, rows))
                .map(slice -> ListBillingEventsResponse.newBuilder()
                        .addAllBillingEvents(slice.map(BillingEventRow::toProto))
                        .setNextPageToken(slice.nextPageToken())
                        .build());
    }

    private static Page.Slice<BillingEventRow> slice(Page page, List<BillingEventRow> rows) {
        return page.slice(rows, event -> event.sequence, event -> event.data.length);
    }
}
