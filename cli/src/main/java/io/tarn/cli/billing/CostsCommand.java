package io.tarn.cli.billing;

import io.tarn.api.v1.Cost;
import io.tarn.api.v1.CostServiceGrpc;
import io.tarn.api.v1.ListAllCostsRequest;
import io.tarn.api.v1.ListCostsRequest;
import io.tarn.api.v1.ListCostsResponse;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.options.Converters;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Table;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "costs",
        description = "Sum the charges by month, pool, flavor, tag or project.",
        footer = {
            "%nExamples:",
            "  tarn billing costs --month 2027-01 --by-tag team",
            "  tarn billing costs --all-projects"
        })
public final class CostsCommand implements Runnable {
    private final Session session;

    @Option(
            names = "--by",
            paramLabel = "WHAT",
            split = ",",
            converter = Dimensions.class,
            description = "month, pool or flavor, or several with commas. With no grouping given: month and pool,"
                    + " or for all projects, month.")
    private List<Cost.Dimension> by = new ArrayList<>();

    @Option(names = "--by-tag", paramLabel = "KEY", description = "Group by the values of this tag.")
    private String tag = "";

    @Mixin
    private final MonthRange months = new MonthRange();

    @Option(
            names = "--pool",
            paramLabel = "POOL",
            order = 20,
            description = "Only pools with this name, even deleted ones.")
    private String pool = "";

    @Option(
            names = "--all-projects",
            order = 21,
            description = "Every project's. For a platform-admin or billing-reader.")
    private boolean allProjects;

    @Mixin
    private final Listing listing = new Listing();

    public CostsCommand(Session session) {
        this.session = session;
    }

    static final class Dimensions extends Converters.Choice<Cost.Dimension> {
        Dimensions() {
            super(Cost.Dimension.class);
        }
    }

    @Override
    public void run() {
        ListCostsResponse reply = allProjects ? ofAll() : ofProject();
        listing.print(session.shell(), reply, "charges", reply.getCostsList(), table());
        if (!listing.isJson() && reply.getCostsCount() > 0) {
            session.shell().tell("Total: " + Cells.money(reply.getTotal()));
        }
    }

    private List<Cost.Dimension> grouping() {
        if (!by.isEmpty() || !tag.isEmpty()) {
            return by;
        }
        return allProjects ? List.of(Cost.Dimension.MONTH) : List.of(Cost.Dimension.MONTH, Cost.Dimension.POOL);
    }

    private ListCostsResponse ofProject() {
        ListCostsRequest request = ListCostsRequest.newBuilder()
                .setFromMonth(months.first())
                .setToMonth(months.last())
                .setProject(session.project())
                .addAllGroupBy(grouping())
                .setGroupByTag(tag)
                .setPool(pool)
                .build();
        return session.api().list(CostServiceGrpc.getListCostsMethod(), request, listing.limit());
    }

    private ListCostsResponse ofAll() {
        if (!pool.isEmpty()) {
            throw Failure.usage("Give --pool or --all-projects, not both.");
        }
        ListAllCostsRequest request = ListAllCostsRequest.newBuilder()
                .setFromMonth(months.first())
                .setToMonth(months.last())
                .addAllGroupBy(grouping())
                .setGroupByTag(tag)
                .build();
        return session.api().list(CostServiceGrpc.getListAllCostsMethod(), request, listing.limit());
    }

    private Table<Cost> table() {
        Table<Cost> table = new Table<>();
        if (allProjects) {
            table.column("PROJECT", Cost::getProject);
        }
        if (grouping().contains(Cost.Dimension.MONTH)) {
            table.column("MONTH", Cost::getMonth);
        }
        if (grouping().contains(Cost.Dimension.POOL)) {
            table.column("POOL", Cost::getPool);
        }
        if (grouping().contains(Cost.Dimension.FLAVOR)) {
            table.column("FLAVOR", Cost::getFlavor);
        }
        if (!tag.isEmpty()) {
            table.column("TAG", cost -> cost.hasTagValue() ? tag + "=" + cost.getTagValue() : "");
        }
        return table.column("USAGE", Cost::getUsage)
                .column("PURCHASES", Cost::getPurchases)
                .column("REFUNDS", Cost::getRefunds)
                .column("ADJUSTMENTS", Cost::getAdjustments)
                .column("TOTAL", cost -> cost.getTotal().getAmount())
                .column("CURRENCY", cost -> cost.getTotal().getCurrency());
    }
}
