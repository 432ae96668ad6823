package io.tarn.cli.networks;

import io.tarn.api.v1.CreateNetworkRequest;
import io.tarn.api.v1.DeleteNetworkRequest;
import io.tarn.api.v1.GetNetworkRequest;
import io.tarn.api.v1.ListNetworksRequest;
import io.tarn.api.v1.ListNetworksResponse;
import io.tarn.api.v1.Network;
import io.tarn.api.v1.NetworkServiceGrpc;
import io.tarn.cli.Session;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import io.tarn.cli.output.Table;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "network", description = "Name the ranges of addresses from which pools take their machines.")
public final class NetworkCommand {
    private final Session session;

    public NetworkCommand(Session session) {
        this.session = session;
    }

    @Command(
            name = "create",
            description = "Create a network, for 'tarn pool create --network'.",
            footer = {"%nExample:", "  tarn network create rack-1 --cidr 10.1.0.0/16"})
    void create(
            @Parameters(paramLabel = "NETWORK", description = "Lowercase letters, digits and hyphens.") String name,
            @Option(
                            names = "--cidr",
                            paramLabel = "CIDR",
                            required = true,
                            description = "Its addresses, IPv4 or IPv6.")
                    String cidr,
            @Mixin Output output) {
        CreateNetworkRequest request = CreateNetworkRequest.newBuilder()
                .setProject(session.project())
                .setName(name)
                .setCidr(cidr)
                .build();
        Network network = session.api().change(NetworkServiceGrpc.getCreateNetworkMethod(), request);
        output.print(
                session.shell(), network, "Created network " + network.getName() + " of " + network.getCidr() + ".");
    }

    @Command(name = "list", description = "List the project's networks with their pools.")
    void list(@Mixin Listing listing) {
        ListNetworksRequest request =
                ListNetworksRequest.newBuilder().setProject(session.project()).build();
        ListNetworksResponse reply =
                session.api().list(NetworkServiceGrpc.getListNetworksMethod(), request, listing.limit());
        Table<Network> table = new Table<Network>()
                .column("NAME", Network::getName)
                .column("CIDR", Network::getCidr)
                .column(
                        "AGE",
                        network -> Cells.age(
                                network.getCreateTime(), session.shell().clock()))
                .column("POOLS", network -> String.join(",", network.getPoolsList()));
        listing.print(session.shell(), reply, "networks", reply.getNetworksList(), table);
    }

    @Command(name = "show", description = "Show a network.")
    void show(@Parameters(paramLabel = "NETWORK", description = "The network.") String name, @Mixin Output output) {
        GetNetworkRequest request = GetNetworkRequest.newBuilder()
                .setProject(session.project())
                .setNetwork(name)
                .build();
        Network network = session.api().read(NetworkServiceGrpc.getGetNetworkMethod(), request);
        output.print(
                session.shell(),
                network,
                new Details()
                        .field("Name", network.getName())
                        .field("CIDR", network.getCidr())
                        .fields("Pools", network.getPoolsList())
                        .field("Created", Cells.time(network.getCreateTime())));
    }

    @Command(name = "delete", description = "Delete a network that has no pool.")
    void delete(@Parameters(paramLabel = "NETWORK", description = "The network.") String name, @Mixin Output output) {
        DeleteNetworkRequest request = DeleteNetworkRequest.newBuilder()
                .setProject(session.project())
                .setNetwork(name)
                .build();
        Network network = session.api().change(NetworkServiceGrpc.getDeleteNetworkMethod(), request);
        output.print(session.shell(), network, "Deleted network " + network.getName() + ".");
    }
}
