package io.tarn.pool.flavors;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.CreateFlavorRequest;
import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.GetFlavorRequest;
import io.tarn.api.v1.ListFlavorsRequest;
import io.tarn.api.v1.ListFlavorsResponse;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.PoolResource;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.UpdateFlavorRequest;
import io.tarn.contracts.Refusal;
import io.tarn.events.v1.FlavorChanged;
import io.tarn.events.v1.MachineChanged;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Page;
import io.tarn.kit.api.Trace;
import io.tarn.kit.events.Event;
import io.tarn.kit.rules.Names;
import io.tarn.kit.rules.Sizes;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Idempotency;
import io.tarn.kit.store.Signals;
import io.tarn.kit.store.Transaction;
import io.tarn.pool.money.Prices;
import io.tarn.pool.money.Tariff;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.hibernate.reactive.mutiny.Mutiny;
import org.jboss.logging.Logger;

/** The price list. */
@Singleton
public final class Flavors {
    private static final Logger LOG = Logger.getLogger(Flavors.class);
    private static final String LOCK = "flavors";
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private final Database database;
    private final Idempotency idempotency;
    private final Signals signals;
    private final Tariff tariff;

    Flavors(Database database, Idempotency idempotency, Signals signals, Tariff tariff) {
        this.tariff = tariff;
        this.database = database;
        this.idempotency = idempotency;
        this.signals = signals;
    }

    /** Tells of every flavor again, for a service that has begun to follow them since they were made. */
    public void announceAll(@Observes StartupEvent startup) {
        database.transact(transaction -> transaction
                        .lock(LOCK)
                        .chain(() -> transaction
                                .session()
                                .createSelectionQuery("from FlavorRow", FlavorRow.class)
                                .getResultList())
                        .invoke(rows -> rows.forEach(row -> announce(transaction, row, Trace.start()))))
                .onFailure()
                .invoke(failure -> LOG.warn("The flavors could not be announced, and will be tried again", failure))
                .onFailure()
                .retry()
                .withBackOff(Duration.ofSeconds(1), Duration.ofMinutes(1))
                .indefinitely()
                .subscribe()
                .with(announced -> {});
    }

    Uni<Flavor> create(Call call, CreateFlavorRequest request) {
        FlavorRow flavor = new FlavorRow(
                Names.flavor("name", request.getName()),
                Sizes.checked("size", request.getSize()),
                request.getSimulated());
        flavor.hourlyPrice = request.hasHourlyPrice() ? Prices.parse("hourlyPrice", request.getHourlyPrice()) : null;
        flavor.monthlyPrice =
                request.hasMonthlyPrice() ? Prices.parse("monthlyPrice", request.getMonthlyPrice()) : null;
        flavor.setOperatingSystems(OperatingSystems.checked(request.getOperatingSystemsList()));
        return idempotency.once(
                call,
                request,
                Flavor.parser(),
                transaction -> lock(transaction, flavor.name).chain(existing -> {
                    if (existing.isPresent()) {
                        throw new Refusal(
                                        Reason.ALREADY_EXISTS,
                                        "There is already a flavor " + Refusal.quote(flavor.name) + ".")
                                .with("flavor", flavor.name);
                    }
                    return transaction
                            .session()
                            .insert(flavor)
                            .call(() -> recordHourlyPrice(transaction, flavor, Instant.EPOCH))
                            .map(done -> announce(transaction, flavor, call.trace()));
                }));
    }

    Uni<Flavor> update(Call call, UpdateFlavorRequest request) {
        List<String> systems = OperatingSystems.checked(request.getOperatingSystemsList());
        if (request.getClearOperatingSystems() && !systems.isEmpty()) {
            throw Refusal.invalid(
                    "clearOperatingSystems", "does not go with operatingSystems, which replaces the list.");
        }
        return idempotency.once(
                call,
                request,
                Flavor.parser(),
                transaction -> lock(transaction, request.getFlavor()).chain(existing -> {
                    FlavorRow flavor = existing.orElseThrow(() -> Refusal.notFound("flavor", request.getFlavor()));
                    if (request.hasHourlyPrice()) {
                        flavor.hourlyPrice = Prices.parse("hourlyPrice", request.getHourlyPrice());
                    }
                    if (request.hasMonthlyPrice()) {
                        flavor.monthlyPrice = Prices.parse("monthlyPrice", request.getMonthlyPrice());
                    }
                    if (request.getClearOperatingSystems() || !systems.isEmpty()) {
                        flavor.setOperatingSystems(systems);
                    }
                    return transaction
                            .session()
                            .update(flavor)
                            // From the next second, which no meter has charged yet.
                            .call(() -> recordHourlyPrice(
                                    transaction,
                                    flavor,
                                    transaction
                                            .now()
                                            .truncatedTo(ChronoUnit.SECONDS)
                                            .plusSeconds(1)))
                            .map(done -> announce(transaction, flavor, call.trace()));
                }));
    }

    Uni<Flavor> get(Call call, GetFlavorRequest request) {
        return database.read(session -> require(session, request.getFlavor())).map(this::withCurrency);
    }

    public static Uni<Flavor> require(Mutiny.StatelessSession session, String name) {
        return session.get(FlavorRow.class, name)
                .onItem()
                .ifNull()
                .failWith(() -> Refusal.notFound("flavor", name))
                .map(FlavorRow::toProto);
    }

    Uni<ListFlavorsResponse> list(Call call, ListFlavorsRequest request) {
        Page page = Page.of(request.getPageSize(), request.getPageToken(), "flavors");
        return database.read(session -> session.createSelectionQuery(
                                "from FlavorRow where name > :after order by name", FlavorRow.class)
                        .setParameter("after", page.afterText())
                        .setMaxResults(page.fetchSize())
                        .getResultList())
                .map(rows -> page.slice(rows, flavor -> flavor.name))
                .map(slice -> ListFlavorsResponse.newBuilder()
                        .addAllFlavors(slice.map(flavor -> withCurrency(flavor.toProto())))
                        .setNextPageToken(slice.nextPageToken())
                        .build());
    }

    /** A machine whose flavor is new gives the flavor its nominal size, and no price. */
    public Uni<Void> learnFrom(Transaction transaction, List<Event<MachineChanged>> events) {
        Map<String, Event<MachineChanged>> firstOfFlavor = new TreeMap<>();
        events.forEach(
                event -> firstOfFlavor.putIfAbsent(event.payload().getMachine().getFlavor(), event));
        return Transaction.each(firstOfFlavor.values(), event -> {
            Machine machine = event.payload().getMachine();
            FlavorRow flavor =
                    new FlavorRow(machine.getFlavor(), event.payload().getNominalSize(), machine.getSimulated());
            return lock(transaction, flavor.name)
                    .chain(existing -> existing.isPresent()
                            ? Uni.createFrom().voidItem()
                            : transaction
                                    .session()
                                    .insert(flavor)
                                    .invoke(() -> announce(transaction, flavor, event.trace())));
        });
    }

    /** Those of the named flavors that exist. Waits a moment for any other, in case its first machine has just enrolled. */
    public Uni<Map<String, Flavor>> expect(List<PoolResource> resources) {
        Set<String> names = resources.stream().map(PoolResource::getFlavor).collect(toSet());
        Supplier<Uni<Map<String, Flavor>>> look = () -> database.read(session -> named(session, names));
        return signals.briefly(
                        LOCK,
                        PATIENCE,
                        () -> look.get().map(found -> Optional.of(found).filter(all -> all.size() == names.size())))
                .chain(all -> all.map(Uni.createFrom()::item).orElseGet(look));
    }

    public static Uni<Map<String, Flavor>> named(Mutiny.StatelessSession session, Collection<String> names) {
        return session.createSelectionQuery("from FlavorRow where name in :names", FlavorRow.class)
                .setParameter("names", names)
                .getResultList()
                .map(rows -> rows.stream().collect(toMap(flavor -> flavor.name, FlavorRow::toProto)));
    }

    private static Uni<Optional<FlavorRow>> lock(Transaction transaction, String name) {
        return transaction
                .lock(LOCK)
                .chain(() -> transaction.session().get(FlavorRow.class, name))
                .map(Optional::ofNullable);
    }

    private static Uni<?> recordHourlyPrice(Transaction transaction, FlavorRow flavor, Instant since) {
        return flavor.hourlyPrice == null
                ? Uni.createFrom().voidItem()
                : transaction.execute(
                        "insert into hourly_price values ($1, $2, $3::text::numeric)"
                                + " on conflict (flavor, since) do update set price = excluded.price",
                        flavor.name,
                        since.atOffset(ZoneOffset.UTC),
                        flavor.hourlyPrice.toPlainString());
    }

    private Flavor withCurrency(Flavor flavor) {
        return flavor.toBuilder()
                .setCurrency(tariff.currency().getCurrencyCode())
                .build();
    }

    private Flavor announce(Transaction transaction, FlavorRow row, Trace trace) {
        Flavor flavor = withCurrency(row.toProto());
        transaction.raise(row.name, FlavorChanged.newBuilder().setFlavor(flavor).build(), trace);
        signals.sendAfterCommit(transaction, LOCK);
        return flavor;
    }
}
