package io.tarn.cli.pools;

import static java.util.Objects.requireNonNullElse;

import io.tarn.api.v1.CreatePoolRequest;
import io.tarn.api.v1.DeletePoolRequest;
import io.tarn.api.v1.GetPoolRequest;
import io.tarn.api.v1.ListPoolsRequest;
import io.tarn.api.v1.ListPoolsResponse;
import io.tarn.api.v1.ListSeatsRequest;
import io.tarn.api.v1.ListSeatsResponse;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.ResizePoolRequest;
import io.tarn.api.v1.SetPoolTagsRequest;
import io.tarn.cli.Session;
import io.tarn.cli.options.Converters;
import io.tarn.cli.options.RunningJobs;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import io.tarn.contracts.Refusal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "pool", description = "Create, resize and watch pools of dedicated machines.")
public final class PoolCommand {
    private static final String ANY_POOL = "The pool; by default the project's only one.";

    private final Session session;

    public PoolCommand(Session session) {
        this.session = session;
    }

    static final class Placements extends Converters.Choice<Pool.Placement> {
        Placements() {
            super(Pool.Placement.class);
        }
    }

    @Command(
            name = "create",
            description = "Create a pay-per-use pool. Spare machines then fill its seats.",
            footer = {"%nExample:", "  tarn pool create training --flavor a100 --count 4"})
    void create(
            @Parameters(paramLabel = "POOL", description = "4 to 32 lowercase letters, digits and hyphens.")
                    String name,
            @Mixin SeatCounts seats,
            @Option(
                            names = "--placement",
                            paramLabel = "HOW",
                            converter = Placements.class,
                            description = "pack (the default) fills one node before the next; spread takes the idlest.")
                    Pool.@Nullable Placement placement,
            @Option(names = "--tag", paramLabel = "KEY=VALUE", description = "A tag. Repeat it for several.") @Nullable
                    Map<String, String> tags,
            @Mixin Output output) {
        CreatePoolRequest request = CreatePoolRequest.newBuilder()
                .addAllResources(seats.forNewPool())
                .setProject(session.project())
                .setName(name)
                .setPlacement(requireNonNullElse(placement, Pool.Placement.PLACEMENT_UNSPECIFIED))
                .putAllTags(requireNonNullElse(tags, Map.of()))
                .build();
        Pool pool = session.api().change(PoolServiceGrpc.getCreatePoolMethod(), request);
        output.print(
                session.shell(), pool, "Created pool " + pool.getName() + " with seats " + PoolViews.seats(pool) + ".");
    }

    @Command(name = "list", description = "List the project's pools.")
    void list(@Mixin Listing listing) {
        ListPoolsRequest request =
                ListPoolsRequest.newBuilder().setProject(session.project()).build();
        ListPoolsResponse reply = session.api().list(PoolServiceGrpc.getListPoolsMethod(), request, listing.limit());
        listing.print(
                session.shell(),
                reply,
                "pools",
                reply.getPoolsList(),
                PoolViews.table(session.shell().clock()));
    }

    @Command(name = "show", description = "Show a pool.")
    void show(
            @Parameters(paramLabel = "POOL", arity = "0..1", description = ANY_POOL) @Nullable String name,
            @Mixin Output output) {
        Pool pool = get(orOnly(name));
        output.print(session.shell(), pool, PoolViews.details(pool));
    }

    @Command(
            name = "resize",
            description = {
                "Change a pool's number of seats.",
                "Unfilled seats close first, then broken nodes, then idle ones. A flavor not named keeps its seats."
            })
    void resize(
            @Parameters(paramLabel = "POOL", description = "The pool.") String name,
            @Mixin SeatCounts seats,
            @Mixin RunningJobs jobs,
            @Mixin Output output) {
        ResizePoolRequest request = ResizePoolRequest.newBuilder()
                .setDrain(jobs.drain())
                .setForce(jobs.force())
                .addAllResources(seats.forResize(() -> get(name)))
                .setProject(session.project())
                .setPool(name)
                .build();
        Pool pool = session.api().change(PoolServiceGrpc.getResizePoolMethod(), request);
        output.print(session.shell(), pool, "Resized pool " + pool.getName() + " to " + PoolViews.seats(pool) + ".");
    }

    @Command(name = "delete", description = "Delete a pool, cancelling its queued jobs.")
    void delete(
            @Parameters(paramLabel = "POOL", description = "The pool.") String name,
            @Mixin RunningJobs jobs,
            @Mixin Output output) {
        DeletePoolRequest request = DeletePoolRequest.newBuilder()
                .setDrain(jobs.drain())
                .setForce(jobs.force())
                .setProject(session.project())
                .setPool(name)
                .build();
        Pool pool = session.api().change(PoolServiceGrpc.getDeletePoolMethod(), request);
        output.print(session.shell(), pool, "Deleting pool " + pool.getName() + ". It goes once its nodes are empty.");
    }

    @Command(name = "tag", description = "Set or remove tags, keeping the others, and print them all.")
    void tag(
            @Parameters(index = "0", paramLabel = "POOL", description = "The pool.") String name,
            @Parameters(index = "1..*", paramLabel = "KEY=VALUE", description = "The tags to set.") @Nullable
                    Map<String, String> set,
            @Option(names = "--remove", paramLabel = "KEY", description = "A tag to remove. Repeat it for several.")
                    @Nullable
                    List<String> remove,
            @Mixin Output output) {
        Pool pool = get(name);
        Map<String, String> tags = new TreeMap<>(pool.getTagsMap());
        for (String key : requireNonNullElse(remove, List.<String>of())) {
            if (!pool.containsTags(key)) {
                throw Refusal.notFound("tag", key);
            }
            tags.remove(key);
        }
        tags.putAll(requireNonNullElse(set, Map.of()));
        if (!tags.equals(pool.getTagsMap())) {
            SetPoolTagsRequest request = SetPoolTagsRequest.newBuilder()
                    .setProject(session.project())
                    .setPool(name)
                    .putAllTags(tags)
                    .build();
            pool = session.api().change(PoolServiceGrpc.getSetPoolTagsMethod(), request);
        }
        output.print(session.shell(), pool, Cells.pairs(pool.getTagsMap()));
    }

    @Command(name = "seats", description = "List a pool's seats, and why any of them waits for a machine.")
    void seats(
            @Parameters(paramLabel = "POOL", arity = "0..1", description = ANY_POOL) @Nullable String name,
            @Mixin Listing listing) {
        ListSeatsRequest request = ListSeatsRequest.newBuilder()
                .setProject(session.project())
                .setPool(orOnly(name))
                .build();
        ListSeatsResponse reply = session.api().list(PoolServiceGrpc.getListSeatsMethod(), request, listing.limit());
        listing.print(session.shell(), reply, "seats", reply.getSeatsList(), PoolViews.seatTable());
    }

    @Command(name = "events", description = "List a pool's events, oldest first, or watch them as they happen.")
    void events(
            @Parameters(paramLabel = "POOL", arity = "0..1", description = ANY_POOL) @Nullable String name,
            @Mixin PoolEvents events,
            @Mixin Listing listing) {
        events.print(session, () -> orOnly(name), listing);
    }

    private String orOnly(@Nullable String name) {
        return name != null ? name : PoolChoice.only(session, "of them");
    }

    private Pool get(String name) {
        GetPoolRequest request = GetPoolRequest.newBuilder()
                .setProject(session.project())
                .setPool(name)
                .build();
        return session.api().read(PoolServiceGrpc.getGetPoolMethod(), request);
    }
}
