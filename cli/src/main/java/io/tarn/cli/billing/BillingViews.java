package io.tarn.cli.billing;

import io.tarn.api.v1.BillingEvent;
import io.tarn.api.v1.Charge;
import io.tarn.api.v1.Order;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Table;

/** Charges, orders and billing events, for people. */
final class BillingViews {
    private BillingViews() {}

    static Table<Charge> charges() {
        return new Table<Charge>()
                .column("ID", Charge::getId)
                .column("MONTH", Charge::getMonth)
                .column("KIND", Charge::getKind)
                .column("POOL", Charge::getPool)
                .column("FLAVOR", Charge::getFlavor)
                .column("FROM", charge -> Cells.time(charge.getPeriodStart()))
                .column("UNTIL", charge -> Cells.time(charge.getPeriodEnd()))
                .column("AMOUNT", Charge::getAmount)
                .column("CURRENCY", Charge::getCurrency);
    }

    static Table<Order> orders() {
        return new Table<Order>()
                .column("ID", Order::getId)
                .column("PLACED", order -> Cells.time(order.getCreateTime()))
                .column("TYPE", Order::getType)
                .column("POOL", Order::getPool)
                .column("SEATS", Order::getSeatsCount)
                .column("EXPIRES", order -> Cells.time(order.getExpireTime()))
                .column("TOTAL", order -> order.getTotal().getAmount())
                .column("CURRENCY", order -> order.getTotal().getCurrency());
    }

    static Details details(Order order) {
        return new Details()
                .field("Id", order.getId())
                .field("Type", order.getType())
                .field("Project", order.getProject())
                .field("Pool", order.getPool())
                .field("Pool id", order.getPoolId())
                .fields("Seats", order.getSeatsList())
                .field("Term", order.getMonths() == 0 ? "the rest of the pool's" : Cells.months(order.getMonths()))
                .field("Starts", Cells.time(order.getStartTime()))
                .field("Expires", Cells.time(order.getExpireTime()))
                .field("Total", Cells.money(order.getTotal()))
                .field("Placed", Cells.time(order.getCreateTime()))
                .field("Placed by", order.getUser().isEmpty() ? "automatic renewal" : order.getUser());
    }

    static Table<BillingEvent> events() {
        return new Table<BillingEvent>()
                .column("SEQUENCE", BillingEvent::getSequence)
                .column("TIME", event -> Cells.time(event.getTime()))
                .column("TYPE", BillingEvent::getType)
                .column("POOL", BillingViews::pool)
                .column("DETAIL", BillingViews::detail);
    }

    private static String pool(BillingEvent event) {
        return switch (event.getSubjectCase()) {
            case ORDER -> event.getOrder().getPool();
            case CHARGE -> event.getCharge().getPool();
            case TERM -> event.getTerm().getPool();
            case BUDGET, MONTH, RESTORE, SUBJECT_NOT_SET -> "";
        };
    }

    private static String detail(BillingEvent event) {
        Order order = event.getOrder();
        Charge charge = event.getCharge();
        return switch (event.getSubjectCase()) {
            case ORDER -> order.getType() + " " + order.getId() + ": " + Cells.money(order.getTotal());
            case CHARGE ->
                charge.getKind() + " for seat " + charge.getSeat() + ": " + charge.getAmount() + " "
                        + charge.getCurrency();
            case TERM -> event.getTerm().getMessage();
            case BUDGET -> event.getBudget().getMessage();
            case MONTH ->
                event.getMonth().getMonth() + ": "
                        + Cells.money(event.getMonth().getTotal()) + " in "
                        + Cells.count(event.getMonth().getCharges(), "charge");
            case RESTORE ->
                "from a backup whose last event was " + event.getRestore().getKeptSequence();
            case SUBJECT_NOT_SET -> "";
        };
    }
}
