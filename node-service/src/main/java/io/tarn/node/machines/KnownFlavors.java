package io.tarn.node.machines;

import static java.util.stream.Collectors.toMap;

import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.Host;
import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.events.v1.FlavorChanged;
import io.tarn.kit.events.Event;
import io.tarn.kit.store.Transaction;
import java.util.List;
import java.util.Map;
import org.hibernate.reactive.mutiny.Mutiny;

/** This service's copy of the flavors. */
public final class KnownFlavors {
    private KnownFlavors() {}

    public static Uni<Void> record(Transaction transaction, List<Event<FlavorChanged>> events) {
        return Transaction.each(
                events, event -> save(transaction, event.payload().getFlavor()));
    }

    /** The name of the flavor that a machine gets. A new one is noted at once, so that the next machine finds it. */
    static Uni<String> assign(Transaction transaction, Host host, String asked) {
        return transaction
                .session()
                .createSelectionQuery("from FlavorRow order by name", FlavorRow.class)
                .getResultList()
                .chain(rows -> {
                    List<Flavor> known = rows.stream().map(FlavorRow::toProto).toList();
                    Flavor flavor = FlavorFit.choose(host, asked, known).orThrow();
                    return (known.contains(flavor) ? Uni.createFrom().voidItem() : save(transaction, flavor))
                            .replaceWith(flavor.getName());
                });
    }

    static Uni<?> require(Transaction transaction, String name) {
        return transaction
                .session()
                .get(FlavorRow.class, name)
                .onItem()
                .ifNull()
                .failWith(() -> new Refusal(
                                Reason.UNKNOWN_FLAVOR,
                                "There is no flavor " + Refusal.quote(name) + ". 'tarn flavor list' shows them.")
                        .with("flavor", name));
    }

    private static Uni<Void> save(Transaction transaction, Flavor flavor) {
        FlavorRow row = new FlavorRow(flavor);
        return transaction
                .session()
                .get(FlavorRow.class, row.name)
                .chain(existing -> existing == null
                        ? transaction.session().insert(row)
                        : transaction.session().update(row));
    }

    /** What each flavor lists, by its name. */
    public static Uni<Map<String, List<String>>> operatingSystems(Mutiny.StatelessSession session) {
        return session.createSelectionQuery("from FlavorRow", FlavorRow.class)
                .getResultList()
                .map(rows -> rows.stream().collect(toMap(row -> row.name, row -> List.of(row.operatingSystems))));
    }
}
