package io.tarn.node.machines;

import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.EnrolRequest;
import io.tarn.agent.v1.EnrolResponse;
import io.tarn.api.v1.CreateJoinTokenRequest;
import io.tarn.api.v1.JoinToken;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Call;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.rules.Names;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Batcher;
import io.tarn.kit.store.Chores;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Idempotency;
import io.tarn.node.Inventory;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;

/** How machines get into the inventory. */
@Singleton
public final class Enrolment {
    private static final Duration USUAL_TOKEN_LIFE = Duration.ofHours(1);
    private static final Duration LONGEST_TOKEN_LIFE = Duration.ofDays(30);

    private final Database database;
    private final Idempotency idempotency;
    private final Batcher<Newcomers.Applicant, EnrolResponse> batcher =
            new Batcher<>(applicant -> applicant.request().getSerializedSize(), (all, batch) -> commit(batch));

    Enrolment(Database database, Idempotency idempotency, Chores chores) {
        this.database = database;
        this.idempotency = idempotency;

        chores.forget("join_token", "expire_time", Duration.ZERO);
    }

    Uni<JoinToken> createJoinToken(Call call, CreateJoinTokenRequest request) {
        Duration life =
                request.hasTtl() ? Times.checked("ttl", request.getTtl(), LONGEST_TOKEN_LIFE) : USUAL_TOKEN_LIFE;
        String flavor = optionalFlavor(request.getFlavor());
        if (!request.getMachine().isEmpty()) {
            return createRejoinToken(call, request, life);
        }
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

    private Uni<JoinToken> createRejoinToken(Call call, CreateJoinTokenRequest request, Duration life) {
        if (request.getApprove() || !request.getFlavor().isEmpty()) {
            throw Refusal.invalid("machine", "keeps its state and its flavor, so give neither approve nor flavor.");
        }
        return idempotency.once(
                call,
                request,
                JoinToken.parser(),
                transaction -> MachineQueries.find(transaction.session(), request.getMachine())
                        .chain(machine -> JoinTokenRow.issueFor(transaction, machine.id, life))
                        .map(secret -> JoinToken.newBuilder()
                                .setToken(secret)
                                .setExpireTime(Times.toProto(transaction.now().plus(life)))
                                .build()));
    }

    public Uni<EnrolResponse> enrol(Call call, EnrolRequest request) {
        Identity.checked(request.getHost());
        optionalFlavor(request.getFlavor());
        Credentials.checkStrength(request.getCredential());
        return batcher.submit("all", new Newcomers.Applicant(request, call.trace()));
    }

    private Uni<List<Decision<EnrolResponse>>> commit(List<Newcomers.Applicant> batch) {
        return database.transact(
                transaction -> Inventory.lock(transaction).chain(() -> new Newcomers(transaction).enrol(batch)));
    }

    static String optionalFlavor(String name) {
        return name.isEmpty() ? name : Names.flavor("flavor", name);
    }
}
