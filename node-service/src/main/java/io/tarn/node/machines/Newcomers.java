package io.tarn.node.machines;

import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.EnrolRequest;
import io.tarn.agent.v1.EnrolResponse;
import io.tarn.agent.v1.Host;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.Size;
import io.tarn.contracts.AgentCredentials;
import io.tarn.contracts.Refusal;
import io.tarn.kit.Secrets;
import io.tarn.kit.api.Trace;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.store.Transaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Enrols one batch of machines, each as if it came alone after those before it. Needs the inventory lock. */
final class Newcomers {
    /** Each wanted name, and that name with a number. */
    private static final String NAMES_LIKE = """
            select name from unnest($1::text[]) wanted,
            lateral (select name from machine where name between wanted and wanted || '-a' offset 0) taken""";

    private final Transaction transaction;
    private final Map<String, MachineRow> byCredential = new HashMap<>();
    private final Map<String, JoinTokenRow> tokensByDigest = new HashMap<>();
    private final Set<String> takenNames = new HashSet<>();
    private final Map<Kind, String> flavors = new HashMap<>();
    private final List<MachineRow> added = new ArrayList<>();

    record Applicant(EnrolRequest request, Trace trace) {}

    /** What a machine's flavor follows from. */
    private record Kind(String asked, Size size, boolean simulated) {}

    Newcomers(Transaction transaction) {
        this.transaction = transaction;
    }

    Uni<List<Decision<EnrolResponse>>> enrol(List<Applicant> batch) {
        List<Decision<EnrolResponse>> answers = new ArrayList<>();
        return load(batch.stream().map(Applicant::request).toList())
                .chain(() -> Transaction.each(
                        batch,
                        applicant -> Uni.createFrom()
                                .deferred(() -> enrol(applicant))
                                .map(machine -> Decision.accept(response(machine)))
                                .onFailure(Refusal.class)
                                .recoverWithItem(refusal -> Decision.refuse((Refusal) refusal))
                                .invoke(answers::add)))
                .chain(() -> transaction.insert(added))
                .replaceWith(answers);
    }

    private Uni<?> load(List<EnrolRequest> requests) {
        return MachineRow.withCredentials(
                        transaction.session(),
                        requests.stream().map(EnrolRequest::getCredential).toList())
                .invoke(byCredential::putAll)
                .chain(() -> transaction
                        .session()
                        .createSelectionQuery(
                                "from JoinTokenRow where digest in :digests and expireTime > :now", JoinTokenRow.class)
                        .setParameter(
                                "digests",
                                requests.stream()
                                        .map(EnrolRequest::getJoinToken)
                                        .distinct()
                                        .map(Secrets::digest)
                                        .toList())
                        .setParameter("now", transaction.now())
                        .getResultList())
                .invoke(tokens -> tokens.forEach(token -> tokensByDigest.put(token.digest, token)))
                .chain(() -> transaction.select(NAMES_LIKE, (Object) requests.stream()
                        .map(request -> MachineNames.from(request.getHost().getName()))
                        .distinct()
                        .toArray(String[]::new)))
                .invoke(rows -> rows.forEach(row -> takenNames.add((String) row[0])));
    }

    /** Changes nothing if it refuses. */
    private Uni<MachineRow> enrol(Applicant applicant) {
        EnrolRequest request = applicant.request();
        MachineRow repeat = byCredential.get(request.getCredential());
        if (repeat != null) {
            if (repeat.revoked) {
                throw AgentCredentials.revoked(repeat.name);
            }
            Identity.recognise(repeat.name, repeat.host(), request.getHost()).orThrow();
            return Uni.createFrom().item(repeat);
        }
        JoinTokenRow token = tokensByDigest.get(Secrets.digest(request.getJoinToken()));
        if (token == null) {
            throw new Refusal(
                    Reason.INVALID_JOIN_TOKEN,
                    "The join token is wrong or has expired. A platform-admin gets a new one with 'tarn machine join-token'.");
        }
        return (token.machineId == null ? add(token, applicant) : takeOver(token.machineId, request))
                .invoke(machine -> byCredential.put(request.getCredential(), machine));
    }

    private Uni<MachineRow> add(JoinTokenRow token, Applicant applicant) {
        EnrolRequest request = applicant.request();
        Host host = request.getHost();
        Machine.State state = token.approves ? Machine.State.SPARE : Machine.State.PENDING;
        return flavor(host, token.flavor.isEmpty() ? request.getFlavor() : token.flavor)
                .map(flavor -> {
                    String name = MachineNames.unused(MachineNames.from(host.getName()), takenNames);
                    MachineRow machine =
                            new MachineRow(name, request.getCredential(), state, flavor, host, transaction.now());
                    machine.announce(transaction, applicant.trace());
                    takenNames.add(name);
                    added.add(machine);
                    return machine;
                });
    }

    private Uni<String> flavor(Host host, String asked) {
        Kind kind = new Kind(asked, host.getSize(), host.getSimulated());
        return flavors.containsKey(kind)
                ? Uni.createFrom().item(flavors.get(kind))
                : KnownFlavors.assign(transaction, host, asked).invoke(flavor -> flavors.put(kind, flavor));
    }

    /** A new system has neither the old one's credential nor its fingerprint. */
    private Uni<MachineRow> takeOver(String machineId, EnrolRequest request) {
        return transaction
                .session()
                .get(MachineRow.class, machineId)
                .onItem()
                .ifNull()
                .failWith(() -> new Refusal(
                        Reason.INVALID_JOIN_TOKEN, "The join token is for a machine that has been deleted."))
                .invoke(machine -> {
                    if (request.getSameHostOnly()
                            && !machine.host()
                                    .getName()
                                    .equals(request.getHost().getName())) {
                        throw new Refusal(
                                Reason.INVALID_JOIN_TOKEN,
                                "The join token is for another machine, " + Refusal.quote(machine.name) + ".");
                    }
                    tokensByDigest.values().removeIf(token -> machineId.equals(token.machineId));
                    byCredential.values().removeIf(known -> machineId.equals(known.id));
                    machine.replaceCredential(request.getCredential(), transaction.now());
                    machine.setHost(request.getHost().toBuilder()
                            .setSimulated(machine.host().getSimulated())
                            .build());
                    machine.session = null;
                })
                .call(machine -> transaction.session().update(machine))
                .call(() -> JoinTokenRow.revokeFor(transaction, List.of(machineId)));
    }

    private static EnrolResponse response(MachineRow machine) {
        return EnrolResponse.newBuilder()
                .setMachineId(machine.id)
                .setMachineName(machine.name)
                .setFlavor(machine.flavor)
                .setApproved(machine.state != Machine.State.PENDING)
                .build();
    }
}
