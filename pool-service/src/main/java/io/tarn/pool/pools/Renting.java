package io.tarn.pool.pools;

import com.google.protobuf.Message;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.ConvertPoolRequest;
import io.tarn.api.v1.CreatePoolRequest;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.Quote;
import io.tarn.api.v1.QuotePoolRequest;
import io.tarn.api.v1.RenewPoolRequest;
import io.tarn.api.v1.ResizePoolRequest;
import io.tarn.api.v1.SetAutoRenewRequest;
import io.tarn.contracts.Refusal;
import io.tarn.internal.v1.ResizePoolCommand;
import io.tarn.kit.api.Call;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Idempotency;
import io.tarn.kit.store.Transaction;
import io.tarn.pool.flavors.Flavors;
import io.tarn.pool.seats.Renters;
import io.tarn.pool.seats.RunningJobs;
import jakarta.inject.Singleton;
import java.util.function.Function;

/** The calls that rent seats, and the one that asks what they would cost. */
@Singleton
final class Renting {
    private final Database database;
    private final Idempotency idempotency;
    private final Flavors flavors;
    private final Offers offers;

    Renting(Database database, Idempotency idempotency, Flavors flavors, Offers offers) {
        this.database = database;
        this.idempotency = idempotency;
        this.flavors = flavors;
        this.offers = offers;
    }

    Uni<Pool> create(Call call, CreatePoolRequest request) {
        var offer = offers.create(call, request.getProject(), request);
        Renters.requireRole(
                call.caller(), request.getProject(), request.getBilling().getMode());
        return flavors.expect(request.getResourcesList()).chain(() -> accept(call, request, offer));
    }

    Uni<Pool> resize(Call call, ResizePoolCommand command) {
        ResizePoolRequest request = command.getRequest();
        var offer = offers.resize(
                call,
                request.getProject(),
                request,
                RunningJobs.of(command.getBusy(), request.getDrain(), request.getForce()));
        return flavors.expect(request.getResourcesList())
                .chain(() -> request.getValidateOnly()
                        ? database.transact(offer).map(made -> made.validate(call.caller()))
                        : accept(call, request, offer));
    }

    Uni<Pool> renew(Call call, RenewPoolRequest request) {
        return accept(call, request, offers.renew(call, request.getProject(), request));
    }

    Uni<Pool> convert(Call call, ConvertPoolRequest request) {
        return accept(call, request, offers.convert(call, request.getProject(), request));
    }

    Uni<Pool> setAutoRenew(Call call, SetAutoRenewRequest request) {
        return accept(call, request, offers.setAutoRenew(call, request));
    }

    Uni<Quote> quote(Call call, QuotePoolRequest request) {
        String project = request.getProject();
        Function<Transaction, Uni<Offer>> offer = switch (request.getChangeCase()) {
            case CREATE -> offers.create(call, project, request.getCreate());
            case RESIZE -> offers.resize(call, project, request.getResize(), RunningJobs.NONE);
            case RENEW -> offers.renew(call, project, request.getRenew());
            case CONVERT -> offers.convert(call, project, request.getConvert());
            case CHANGE_NOT_SET ->
                throw Refusal.invalid("The request", "must have one of create, resize, renew and convert.");
        };
        return flavors.expect(
                        request.hasCreate()
                                ? request.getCreate().getResourcesList()
                                : request.getResize().getResourcesList())
                .chain(() -> database.transact(offer))
                .map(Offer::quote);
    }

    private Uni<Pool> accept(Call call, Message request, Function<Transaction, Uni<Offer>> offer) {
        return idempotency.once(
                call,
                request,
                Pool.parser(),
                transaction -> offer.apply(transaction).chain(made -> made.accept(call.caller())));
    }
}
