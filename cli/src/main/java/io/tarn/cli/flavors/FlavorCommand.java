package io.tarn.cli.flavors;

import static java.util.Objects.requireNonNullElse;

import io.tarn.api.v1.CreateFlavorRequest;
import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.FlavorServiceGrpc;
import io.tarn.api.v1.GetFlavorRequest;
import io.tarn.api.v1.ListFlavorsRequest;
import io.tarn.api.v1.ListFlavorsResponse;
import io.tarn.api.v1.UpdateFlavorRequest;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import io.tarn.cli.output.Table;
import io.tarn.contracts.Quantities;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "flavor", description = "See and price the classes of machines.")
public final class FlavorCommand {
    private static final String OS = "An operating system that a reset can install. Repeat it for several.";

    private final Session session;

    public FlavorCommand(Session session) {
        this.session = session;
    }

    @Command(name = "list", description = "List flavors with their sizes and prices.")
    void list(@Mixin Listing listing) {
        ListFlavorsResponse reply = session.api()
                .list(
                        FlavorServiceGrpc.getListFlavorsMethod(),
                        ListFlavorsRequest.getDefaultInstance(),
                        listing.limit());
        Table<Flavor> table = new Table<Flavor>()
                .column("NAME", Flavor::getName)
                .column("ARCHITECTURE", flavor -> flavor.getSize().getArchitecture())
                .column(
                        "CPUS",
                        flavor -> Quantities.formatMillis(flavor.getSize().getCpuMillis()))
                .column(
                        "MEMORY",
                        flavor -> Quantities.describeBytes(flavor.getSize().getMemoryBytes()))
                .column("GPUS", flavor -> flavor.getSize().getAccelerators())
                .column("HOURLY", Flavor::getHourlyPrice)
                .column("MONTHLY", Flavor::getMonthlyPrice)
                .column("CURRENCY", Flavor::getCurrency)
                .column("NOTES", flavor -> Cells.marks(flavor.getSimulated(), false));
        listing.print(session.shell(), reply, "flavors", reply.getFlavorsList(), table);
    }

    @Command(name = "show", description = "Show a flavor.")
    void show(@Parameters(paramLabel = "FLAVOR", description = "The flavor.") String name, @Mixin Output output) {
        Flavor flavor = session.api()
                .read(
                        FlavorServiceGrpc.getGetFlavorMethod(),
                        GetFlavorRequest.newBuilder().setFlavor(name).build());
        output.print(
                session.shell(),
                flavor,
                new Details()
                        .field("Name", flavor.getName())
                        .field("Notes", Cells.marks(flavor.getSimulated(), false))
                        .size(flavor.getSize())
                        .field(
                                "Hourly price",
                                flavor.hasHourlyPrice() ? priced(flavor.getHourlyPrice(), flavor) : "none")
                        .field(
                                "Monthly price",
                                flavor.hasMonthlyPrice() ? priced(flavor.getMonthlyPrice(), flavor) : "none")
                        .fields("Operating systems", flavor.getOperatingSystemsList()));
    }

    private static String priced(String amount, Flavor flavor) {
        return amount + " " + flavor.getCurrency();
    }

    @Command(name = "create", description = "Create a flavor. Until it has a price, only a platform-admin can rent it.")
    void create(
            @Parameters(paramLabel = "FLAVOR", description = "Lowercase letters, digits, dots and hyphens.")
                    String name,
            @Mixin NominalSize size,
            @Option(names = "--simulated", description = "For simulated machines.") boolean simulated,
            @Mixin Prices prices,
            @Option(names = "--os", paramLabel = "NAME", order = 70, description = OS) @Nullable List<String> systems,
            @Mixin Output output) {
        CreateFlavorRequest request = prices.toCreate(name, size.size(), simulated).toBuilder()
                .addAllOperatingSystems(requireNonNullElse(systems, List.of()))
                .build();
        Flavor flavor = session.api().change(FlavorServiceGrpc.getCreateFlavorMethod(), request);
        output.print(session.shell(), flavor, "Created flavor " + flavor.getName() + ".");
    }

    @Command(name = "update", description = "Change a flavor's prices, or replace its list of operating systems.")
    void update(
            @Parameters(paramLabel = "FLAVOR", description = "The flavor.") String name,
            @Mixin Prices prices,
            @Option(names = "--os", paramLabel = "NAME", order = 70, description = OS) @Nullable List<String> systems,
            @Option(names = "--clear-os", order = 71, description = "Empty the list of operating systems.")
                    boolean clear,
            @Mixin Output output) {
        if (!prices.areGiven() && systems == null && !clear) {
            throw Failure.usage("Give --hourly-price, --monthly-price, --os or --clear-os.");
        }
        if (systems != null && clear) {
            throw Failure.usage("--clear-os does not go with --os, which replaces the list.");
        }
        UpdateFlavorRequest request = prices.toUpdate(name).toBuilder()
                .addAllOperatingSystems(requireNonNullElse(systems, List.of()))
                .setClearOperatingSystems(clear)
                .build();
        Flavor flavor = session.api().change(FlavorServiceGrpc.getUpdateFlavorMethod(), request);
        output.print(session.shell(), flavor, "Updated flavor " + flavor.getName() + ".");
    }
}
