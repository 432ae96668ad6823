package io.tarn.cli.billing;

import io.tarn.api.v1.BillingServiceGrpc;
import io.tarn.api.v1.GetOrderRequest;
import io.tarn.api.v1.ListBillingEventsRequest;
import io.tarn.api.v1.ListBillingEventsResponse;
import io.tarn.api.v1.ListChargesRequest;
import io.tarn.api.v1.ListChargesResponse;
import io.tarn.api.v1.ListOrdersRequest;
import io.tarn.api.v1.ListOrdersResponse;
import io.tarn.api.v1.Order;
import io.tarn.cli.Session;
import io.tarn.cli.options.Converters;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Each class in {@code subcommands} has a public constructor that takes the session. */
@Command(
        name = "billing",
        description = "See charges, orders and costs, export them, and set a budget.",
        subcommands = {
            CostsCommand.class,
            ExportCommand.class,
            BudgetCommand.class,
            CredentialsCommand.class,
            ReadersCommand.class
        })
public final class BillingCommand {
    private static final String ONE_POOL = "Only those of pools with this name, even deleted ones.";

    private final Session session;

    public BillingCommand(Session session) {
        this.session = session;
    }

    @Command(name = "charges", description = "List the ledger, oldest first.")
    void charges(
            @Option(names = "--pool", paramLabel = "POOL", description = ONE_POOL) @Nullable String pool,
            @Option(
                            names = "--month",
                            paramLabel = "YYYY-MM",
                            converter = Converters.Month.class,
                            description = "Only those that count in this month.")
                    @Nullable
                    String month,
            @Mixin Listing listing) {
        ListChargesRequest.Builder request = ListChargesRequest.newBuilder().setProject(session.project());
        Optional.ofNullable(pool).ifPresent(request::setPool);
        Optional.ofNullable(month).ifPresent(request::setMonth);
        ListChargesResponse reply =
                session.api().list(BillingServiceGrpc.getListChargesMethod(), request.build(), listing.limit());
        listing.print(session.shell(), reply, "charges", reply.getChargesList(), BillingViews.charges());
    }

    @Command(name = "orders", description = "List the orders of prepaid seats, newest first.")
    void orders(
            @Option(names = "--pool", paramLabel = "POOL", description = ONE_POOL) @Nullable String pool,
            @Mixin Listing listing) {
        ListOrdersRequest.Builder request = ListOrdersRequest.newBuilder().setProject(session.project());
        Optional.ofNullable(pool).ifPresent(request::setPool);
        ListOrdersResponse reply =
                session.api().list(BillingServiceGrpc.getListOrdersMethod(), request.build(), listing.limit());
        listing.print(session.shell(), reply, "orders", reply.getOrdersList(), BillingViews.orders());
    }

    @Command(name = "order", description = "Show an order, with its pool and seats.")
    void order(@Parameters(paramLabel = "ORDER", description = "The order's id.") String id, @Mixin Output output) {
        GetOrderRequest request = GetOrderRequest.newBuilder()
                .setProject(session.project())
                .setOrder(id)
                .build();
        Order order = session.api().read(BillingServiceGrpc.getGetOrderMethod(), request);
        output.print(session.shell(), order, BillingViews.details(order));
    }

    @Command(name = "events", description = "List what the billing topic carried for the project, in sequence.")
    void events(
            @Option(
                            names = "--after",
                            paramLabel = "SEQUENCE",
                            converter = Converters.Sequence.class,
                            description = "Only those after this number.")
                    long after,
            @Mixin Listing listing) {
        ListBillingEventsRequest request = ListBillingEventsRequest.newBuilder()
                .setProject(session.project())
                .setAfterSequence(after)
                .build();
        ListBillingEventsResponse reply =
                session.api().list(BillingServiceGrpc.getListBillingEventsMethod(), request, listing.limit());
        listing.print(session.shell(), reply, "billing events", reply.getBillingEventsList(), BillingViews.events());
    }
}
