package io.tarn.node.machines;

import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.EnrolRequest;
import io.tarn.agent.v1.EnrolResponse;
import io.tarn.agent.v1.Host;
import io.tarn.api.v1.CreateJoinTokenRequest;
import io.tarn.api.v1.JoinToken;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.Secrets;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Trace;
import io.tarn.kit.rules.Names;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Chores;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Idempotency;
import io.tarn.kit.store.Transaction;
import io.tarn.node.Inventory;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** How machines get into the inventory. */
@Singleton
public final class Enrolment {
    private static final Duration USUAL_TOKEN_LIFE = Duration.ofHours(1);
    private static final Duration LONGEST_TOKEN_LIFE = Duration.ofDays(30);
    private static final int SHORTEST_CREDENTIAL = 32;

    private final Database database;
    private final Idempotency idempotency;

    Enrolment(Database database, Idempotency idempotency, Chores chores) {
        this.database = database;
        this.idempotency = idempotency;

        chores.forget("join_token", "expire_time", Duration.ZERO);
    }

    Uni<JoinToken> createJoinToken(Call call, CreateJoinTokenRequest request) {
        Duration life =
                request.hasTtl() ? Times.checked("ttl", request.getTtl(), LONGEST_TOKEN_LIFE) : USUAL_TOKEN_LIFE;
        String flavor = optionalFlavor(request.getFlavor());
        return idempotency.once(call, request, JoinToken.parser(), transaction -> {
            JoinToken token = JoinToken.newBuilder()
                    .setToken(JoinTokenRow.newSecret())
                    .setExpireTime(Times.toProto(transaction.now().plus(life)))
                    .setApprove(request.getApprove())
                    .setFlavor(flavor)
                    .build();
            return transaction.session().insert(new JoinTokenRow(token)).replaceWith(token);
        });
    }

    public Uni<EnrolResponse> enrol(Call call, EnrolRequest request) {
        Host host = Identity.checked(request.getHost());
        optionalFlavor(request.getFlavor());
        if (request.getCredential().length() < SHORTEST_CREDENTIAL) {
            throw Refusal.invalid("credential", "must have at least " + SHORTEST_CREDENTIAL + " characters.");
        }
        return database.transact(transaction -> Inventory.lock(transaction)
                        .chain(() -> MachineRow.withCredential(transaction.session(), request.getCredential()))
                        .onItem()
                        .ifNotNull()
                        .invoke(repeat -> Identity.recognise(repeat.name, repeat.host(), host)
                                .orThrow())
                        .onItem()
                        .ifNull()
                        .switchTo(() -> redeem(transaction, request.getJoinToken())
                                .chain(token -> token.machineId == null
                                        ? add(transaction, call.trace(), token, request)
                                        : takeOver(transaction, token.machineId, request))))
                .map(machine -> EnrolResponse.newBuilder()
                        .setMachineId(machine.id)
                        .setMachineName(machine.name)
                        .setFlavor(machine.flavor)
                        .setApproved(machine.state != Machine.State.PENDING)
                        .build());
    }

    private static Uni<JoinTokenRow> redeem(Transaction transaction, String token) {
        return transaction
                .session()
                .get(JoinTokenRow.class, Secrets.digest(token))
                .invoke(row -> {
                    if (row == null || !transaction.now().isBefore(row.expireTime)) {
                        throw new Refusal(
                                Reason.INVALID_JOIN_TOKEN,
                                "The join token is wrong or has expired. A platform-admin gets a new one with 'tarn machine join-token'.");
                    }
                });
    }

    private static Uni<MachineRow> add(Transaction transaction, Trace trace, JoinTokenRow token, EnrolRequest request) {
        Host host = request.getHost();
        Machine.State state = token.approves ? Machine.State.SPARE : Machine.State.PENDING;
        return KnownFlavors.assign(transaction, host, token.flavor.isEmpty() ? request.getFlavor() : token.flavor)
                .chain(flavor -> unusedName(transaction, MachineNames.from(host.getName()))
                        .map(name ->
                                new MachineRow(name, request.getCredential(), state, flavor, host, transaction.now())))
                .invoke(machine -> machine.announce(transaction, trace))
                .call(machine -> transaction.session().insert(machine));
    }

    /** A new system has neither the old one's credential nor its fingerprint. */
    private static Uni<MachineRow> takeOver(Transaction transaction, String machineId, EnrolRequest request) {
        return transaction
                .session()
                .get(MachineRow.class, machineId)
                .invoke(machine -> {
                    machine.credentialDigest = Secrets.digest(request.getCredential());
                    machine.setHost(request.getHost().toBuilder()
                            .setSimulated(machine.host().getSimulated())
                            .build());
                    machine.session = null;
                })
                .call(machine -> transaction.session().update(machine))
                .call(() -> JoinTokenRow.revokeFor(transaction, List.of(machineId)));
    }

    private static Uni<String> unusedName(Transaction transaction, String wanted) {
        return transaction
                .session()
                .createSelectionQuery(
                        "select name from MachineRow where name between :wanted and :numbered", String.class)
                .setParameter("wanted", wanted)
                .setParameter("numbered", wanted + "-a")
                .getResultList()
                .map(taken -> MachineNames.unused(wanted, Set.copyOf(taken)));
    }

    static String optionalFlavor(String name) {
        return name.isEmpty() ? name : Names.flavor("flavor", name);
    }
}
