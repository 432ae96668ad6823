package io.tarn.pool.ledger;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Order;
import java.util.Optional;
import org.hibernate.reactive.mutiny.Mutiny;

/** An order is kept as the billing event that told of it. */
public final class Orders {
    private Orders() {}

    public static Uni<Optional<Order>> find(Mutiny.StatelessSession session, String project, String id) {
        return session.createSelectionQuery(
                        "from BillingEventRow where project = :project and orderId = :order", BillingEventRow.class)
                .setParameter("project", project)
                .setParameter("order", id)
                .getSingleResultOrNull()
                .map(event ->
                        Optional.ofNullable(event).map(found -> found.toProto().getOrder()));
    }
}
