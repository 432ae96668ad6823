package io.tarn.cli.pools;

import static java.util.Objects.requireNonNullElse;

import io.tarn.api.v1.Billing;
import io.tarn.api.v1.ConvertPoolRequest;
import io.tarn.api.v1.CreatePoolRequest;
import io.tarn.api.v1.GetPoolRequest;
import io.tarn.api.v1.JobType;
import io.tarn.api.v1.ListPoolsRequest;
import io.tarn.api.v1.ListPoolsResponse;
import io.tarn.api.v1.ListSeatsRequest;
import io.tarn.api.v1.ListSeatsResponse;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.QuotePoolRequest;
import io.tarn.api.v1.RemovalVerb;
import io.tarn.api.v1.RenewPoolRequest;
import io.tarn.api.v1.ResizePoolRequest;
import io.tarn.api.v1.SetAutoRenewRequest;
import io.tarn.api.v1.SetPoolJobTypesRequest;
import io.tarn.api.v1.UpdatePoolTagsRequest;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.options.Consent;
import io.tarn.cli.options.Converters;
import io.tarn.cli.options.JobTypeChoice;
import io.tarn.cli.options.RunningJobs;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import io.tarn.cli.removal.PoolRemoval;
import io.tarn.cli.removal.RemovalOptions;
import io.tarn.cli.usage.IdleHours;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "pool", description = "Create, resize, renew, remove and watch pools of dedicated machines.")
public final class PoolCommand {
    private static final String ANY_POOL = "The pool; by default the project's only one.";

    private final Session session;

    public PoolCommand(Session session) {
        this.session = session;
    }

    enum Switch {
        ON,
        OFF
    }

    static final class Switches extends Converters.Choice<Switch> {
        Switches() {
            super(Switch.class);
        }
    }

    @Command(
            name = "create",
            description = "Create a pool, after showing its price. Spare machines then fill its seats.",
            footer = {
                "%nExamples:",
                "  tarn pool create training --flavor a100 --count 4",
                "  tarn pool create serving --flavor a100=2 --months 3 --auto-renew"
            })
    void create(
            @Parameters(paramLabel = "POOL", description = "4 to 32 lowercase letters, digits and hyphens.")
                    String name,
            @Mixin SeatCounts seats,
            @Mixin NewPool options,
            @Mixin BillingOptions billing,
            @Mixin Checkout checkout) {
        CreatePoolRequest.Builder builder = options.request().addAllResources(seats.forNewPool());
        billing.billing().ifPresent(builder::setBilling);
        CreatePoolRequest request =
                builder.setProject(session.project()).setName(name).build();
        checkout.run(
                session,
                QuotePoolRequest.newBuilder().setCreate(request),
                () -> session.api().change(PoolServiceGrpc.getCreatePoolMethod(), request),
                pool -> "Created pool " + pool.getName() + " with seats " + PoolViews.seats(pool) + "."
                        + (pool.hasTerm() ? " " + PoolViews.paidUntil(pool) : ""));
    }

    @Command(name = "list", description = "List the project's pools, or those that pass every filter given.")
    void list(@Mixin PoolFilters filters, @Mixin Listing listing) {
        ListPoolsRequest request = filters.request(session.project());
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
            @Option(
                            names = "--billing",
                            paramLabel = "MODE",
                            order = 19,
                            converter = BillingOptions.Modes.class,
                            description =
                                    "How the added seats are paid for: pay-per-use, prepaid or inventory. By default, as the pool.")
                    Billing.@Nullable Mode mode,
            @Mixin RunningJobs jobs,
            @Mixin Checkout checkout) {
        ResizePoolRequest request = ResizePoolRequest.newBuilder()
                .setDrain(jobs.drain())
                .setForce(jobs.force())
                .addAllResources(seats.forResize(() -> get(name)))
                .setProject(session.project())
                .setPool(name)
                .setBillingMode(requireNonNullElse(mode, Billing.Mode.MODE_UNSPECIFIED))
                .build();
        checkout.run(
                session,
                QuotePoolRequest.newBuilder().setResize(request),
                () -> session.api().change(PoolServiceGrpc.getResizePoolMethod(), request),
                pool -> "Resized pool " + pool.getName() + " to " + PoolViews.seats(pool) + ".");
    }

    @Command(
            name = "renew",
            description = {
                "Extend a prepaid pool's term, counting from its expiry.",
                "With no length given, by the one last bought."
            })
    void renew(
            @Parameters(paramLabel = "POOL", description = "The pool.") String name,
            @Mixin TermLength length,
            @Mixin Checkout checkout) {
        RenewPoolRequest request = RenewPoolRequest.newBuilder()
                .setMonths(length.months())
                .setProject(session.project())
                .setPool(name)
                .build();
        checkout.run(
                session,
                QuotePoolRequest.newBuilder().setRenew(request),
                () -> session.api().change(PoolServiceGrpc.getRenewPoolMethod(), request),
                pool -> "Renewed pool " + pool.getName() + ". " + PoolViews.paidUntil(pool));
    }

    @Command(
            name = "convert",
            description = {
                "Make a pool's pay-per-use seats prepaid.",
                "Give a length, unless the pool has a term already: the seats then end with it."
            })
    void convert(
            @Parameters(paramLabel = "POOL", description = "The pool.") String name,
            @Mixin TermLength length,
            @Option(names = "--auto-renew", order = 22, description = "Renew the term 7 days before it expires.")
                    boolean autoRenew,
            @Mixin Checkout checkout) {
        if (length.months() == 0 && !get(name).hasTerm()) {
            throw Failure.usage("Pool " + name + " has no term for the seats to join. Give --months or --years.");
        }
        ConvertPoolRequest request = ConvertPoolRequest.newBuilder()
                .setMonths(length.months())
                .setAutoRenew(autoRenew)
                .setProject(session.project())
                .setPool(name)
                .build();
        checkout.run(
                session,
                QuotePoolRequest.newBuilder().setConvert(request),
                () -> session.api().change(PoolServiceGrpc.getConvertPoolMethod(), request),
                pool -> "Converted pool " + pool.getName() + " to prepaid. " + PoolViews.paidUntil(pool));
    }

    @Command(name = "auto-renew", description = "Choose whether a prepaid pool is renewed 7 days before it expires.")
    void autoRenew(
            @Parameters(paramLabel = "POOL", description = "The pool.") String name,
            @Parameters(paramLabel = "on|off", converter = Switches.class, description = "Whether it is.")
                    Switch wanted,
            @Mixin Output output) {
        SetAutoRenewRequest request = SetAutoRenewRequest.newBuilder()
                .setProject(session.project())
                .setPool(name)
                .setAutoRenew(wanted == Switch.ON)
                .build();
        Pool pool = session.api().change(PoolServiceGrpc.getSetAutoRenewMethod(), request);
        String then = pool.getBilling().getAutoRenew()
                ? "and is renewed for " + Cells.months(pool.getBilling().getMonths()) + " before then."
                : "and is not renewed by itself.";
        output.print(
                session.shell(),
                pool,
                "Pool " + pool.getName() + " is paid until "
                        + Cells.time(pool.getTerm().getExpireTime()) + ", " + then);
    }

    @Command(
            name = "remove",
            description = {
                "Remove a pool by the verb that fits it: Delete, Unsubscribe or Release.",
                "Shows the verb, the refund and the running jobs, and asks first."
            })
    void remove(
            @Parameters(paramLabel = "POOL", description = "The pool.") String name,
            @Mixin RemovalOptions options,
            @Mixin Consent consent) {
        options.afterAsking(
                session.shell(),
                consent,
                () -> new PoolRemoval(session, name, get(name).getRemovalVerb()));
    }

    @Command(
            name = "delete",
            description = "Delete a pool with no prepaid seat, cancelling its queued jobs. Does not ask.")
    void delete(
            @Parameters(paramLabel = "POOL", description = "The pool.") String name, @Mixin RemovalOptions options) {
        options.atOnce(session.shell(), () -> new PoolRemoval(session, name, RemovalVerb.DELETE));
    }

    @Command(
            name = "unsubscribe",
            description = "Remove a prepaid pool that has not expired, with a refund. Does not ask.")
    void unsubscribe(
            @Parameters(paramLabel = "POOL", description = "The pool.") String name, @Mixin RemovalOptions options) {
        options.atOnce(session.shell(), () -> new PoolRemoval(session, name, RemovalVerb.UNSUBSCRIBE));
    }

    @Command(name = "release", description = "Remove a prepaid pool that has expired. Does not ask.")
    void release(
            @Parameters(paramLabel = "POOL", description = "The pool.") String name, @Mixin RemovalOptions options) {
        options.atOnce(session.shell(), () -> new PoolRemoval(session, name, RemovalVerb.RELEASE));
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
        Pool pool = set == null && remove == null
                ? get(name)
                : session.api()
                        .change(
                                PoolServiceGrpc.getUpdatePoolTagsMethod(),
                                UpdatePoolTagsRequest.newBuilder()
                                        .setProject(session.project())
                                        .setPool(name)
                                        .putAllTags(requireNonNullElse(set, Map.of()))
                                        .addAllRemoveKeys(requireNonNullElse(remove, List.of()))
                                        .build());
        output.print(session.shell(), pool, Cells.pairs(pool.getTagsMap()));
    }

    @Command(
            name = "job-types",
            description = "Set the types of job that a pool takes. Those that it has are not affected.")
    void jobTypes(
            @Parameters(index = "0", paramLabel = "POOL", description = "The pool.") String name,
            @Parameters(
                            index = "1..*",
                            arity = "1..*",
                            paramLabel = "TYPE",
                            split = ",",
                            converter = JobTypeChoice.class,
                            description = "training, inference or notebook.")
                    List<JobType> types,
            @Mixin Output output) {
        SetPoolJobTypesRequest request = SetPoolJobTypesRequest.newBuilder()
                .setProject(session.project())
                .setPool(name)
                .addAllJobTypes(types)
                .build();
        Pool pool = session.api().change(PoolServiceGrpc.getSetPoolJobTypesMethod(), request);
        output.print(session.shell(), pool, "Pool " + pool.getName() + " takes " + PoolViews.jobTypes(pool) + " jobs.");
    }

    @Command(
            name = "specs",
            description = "Show each of a pool's flavors with its count and its container engine size.")
    void specs(
            @Parameters(paramLabel = "POOL", arity = "0..1", description = ANY_POOL) @Nullable String name,
            @Mixin Output output) {
        Pool pool = get(orOnly(name));
        output.print(session.shell(), pool, PoolViews.specifications(pool));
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

    @Command(name = "idle", description = "Rank the GPU hours that jobs held and left idle, the dearest first.")
    void idle(
            @Parameters(paramLabel = "POOL", arity = "0..1", description = ANY_POOL) @Nullable String name,
            @Mixin IdleHours hours) {
        hours.print(session, () -> orOnly(name));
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
