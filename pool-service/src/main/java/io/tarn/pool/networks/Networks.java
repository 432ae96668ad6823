package io.tarn.pool.networks;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.CreateNetworkRequest;
import io.tarn.api.v1.DeleteNetworkRequest;
import io.tarn.api.v1.GetNetworkRequest;
import io.tarn.api.v1.ListNetworksRequest;
import io.tarn.api.v1.ListNetworksResponse;
import io.tarn.api.v1.Network;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.Cidr;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Page;
import io.tarn.kit.rules.Names;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Idempotency;
import io.tarn.kit.store.Transaction;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import org.hibernate.reactive.mutiny.Mutiny;

/** A project's networks. Whatever makes one, deletes one or puts a pool on one holds the project's lock on them. */
@Singleton
public final class Networks {
    private static final int POOLS_NAMED = 20;

    private final Database database;
    private final Idempotency idempotency;

    Networks(Database database, Idempotency idempotency) {
        this.database = database;
        this.idempotency = idempotency;
    }

    Uni<Network> create(Call call, CreateNetworkRequest request) {
        String name = Names.label("name", request.getName(), 1, 63);
        String cidr = checked(request.getCidr());
        return idempotency.once(
                call,
                request,
                Network.parser(),
                transaction -> lock(transaction, request.getProject(), name).chain(existing -> {
                    if (existing.isPresent()) {
                        throw new Refusal(
                                        Reason.ALREADY_EXISTS,
                                        "The project already has a network " + Refusal.quote(name) + ".")
                                .with("network", name);
                    }
                    NetworkRow row = new NetworkRow(request.getProject(), name, cidr, transaction.now());
                    return transaction.session().insert(row).replaceWith(row.toProto(List.of()));
                }));
    }

    Uni<Network> delete(Call call, DeleteNetworkRequest request) {
        return idempotency.once(
                call,
                request,
                Network.parser(),
                transaction -> lock(transaction, request.getProject(), request.getNetwork())
                        .map(found -> found.orElseThrow(() -> Refusal.notFound("network", request.getNetwork())))
                        .chain(row -> describe(transaction.session(), row)
                                .invoke(Networks::requireNoPools)
                                .call(() -> transaction.session().delete(row))));
    }

    Uni<Network> get(Call call, GetNetworkRequest request) {
        return database.read(session -> find(session, request.getProject(), request.getNetwork())
                .map(found -> found.orElseThrow(() -> Refusal.notFound("network", request.getNetwork())))
                .chain(row -> describe(session, row)));
    }

    Uni<ListNetworksResponse> list(Call call, ListNetworksRequest request) {
        Page page = Page.of(request.getPageSize(), request.getPageToken(), "networks", request.getProject());
        return database.read(session -> session.createSelectionQuery(
                                "from NetworkRow where project = :project and name > :after order by name",
                                NetworkRow.class)
                        .setParameter("project", request.getProject())
                        .setParameter("after", page.afterText())
                        .setMaxResults(page.fetchSize())
                        .getResultList()
                        .chain(rows -> describe(session, request.getProject(), rows)))
                .map(networks -> page.slice(networks, Network::getName, Network::getSerializedSize))
                .map(slice -> ListNetworksResponse.newBuilder()
                        .addAllNetworks(slice.items())
                        .setNextPageToken(slice.nextPageToken())
                        .build());
    }

    /** Gives the CIDR of the network that a new pool names, and keeps the network until the transaction ends. */
    public static Uni<String> hold(Transaction transaction, String project, String name) {
        return lock(transaction, project, name)
                .map(found -> found.map(row -> row.cidr)
                        .orElseThrow(() -> new Refusal(
                                        Reason.UNKNOWN_NETWORK,
                                        "The project has no network " + Refusal.quote(name)
                                                + ". 'tarn network list' shows them.")
                                .with("network", name)));
    }

    private static String checked(String cidr) {
        try {
            return new Cidr(cidr).toString();
        } catch (IllegalArgumentException e) {
            throw Refusal.invalid(
                    "cidr",
                    "must be a range of addresses such as 10.0.0.0/16 or fd00::/64, not " + Refusal.quote(cidr) + ".");
        }
    }

    private static void requireNoPools(Network network) {
        int count = network.getPoolsCount();
        if (count > 0) {
            String named = network.getPoolsList().stream().limit(POOLS_NAMED).collect(joining(", "));
            String more = count > POOLS_NAMED ? " and " + (count - POOLS_NAMED) + " more" : "";
            throw new Refusal(
                            Reason.NETWORK_HAS_POOLS,
                            "Network " + Refusal.quote(network.getName()) + " has pools: " + named + more
                                    + ". Remove them first.")
                    .with("network", network.getName())
                    .with("pools", named);
        }
    }

    private static Uni<Optional<NetworkRow>> lock(Transaction transaction, String project, String name) {
        return transaction.lock("networks/" + project).chain(() -> find(transaction.session(), project, name));
    }

    private static Uni<Optional<NetworkRow>> find(Mutiny.StatelessSession session, String project, String name) {
        return session.createSelectionQuery(
                        "from NetworkRow where project = :project and name = :name", NetworkRow.class)
                .setParameter("project", project)
                .setParameter("name", name)
                .getSingleResultOrNull()
                .map(Optional::ofNullable);
    }

    private static Uni<Network> describe(Mutiny.StatelessSession session, NetworkRow row) {
        return describe(session, row.project, List.of(row)).map(networks -> networks.get(0));
    }

    private static Uni<List<Network>> describe(Mutiny.StatelessSession session, String project, List<NetworkRow> rows) {
        return session.createSelectionQuery(
                        "select network, name from PoolRow where project = :project"
                                + " and network in :networks and state <> DELETED order by name",
                        Object[].class)
                .setParameter("project", project)
                .setParameter("networks", rows.stream().map(row -> row.name).toList())
                .getResultList()
                .map(pools -> pools.stream()
                        .collect(groupingBy(pool -> (String) pool[0], mapping(pool -> (String) pool[1], toList()))))
                .map(pools -> rows.stream()
                        .map(row -> row.toProto(pools.getOrDefault(row.name, List.of())))
                        .toList());
    }
}
