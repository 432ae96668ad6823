package io.tarn.cli.removal;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import com.google.protobuf.util.Timestamps;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.DeleteNodesResponse;
import io.tarn.api.v1.ListNodesResponse;
import io.tarn.api.v1.ListSeatsResponse;
import io.tarn.api.v1.LockNodesResponse;
import io.tarn.api.v1.Money;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeServiceGrpc;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.RemovalVerb;
import io.tarn.api.v1.RemovePoolResponse;
import io.tarn.api.v1.Seat;
import io.tarn.api.v1.Term;
import io.tarn.cli.CommandTest;
import io.tarn.contracts.Refusal;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RemovalTest extends CommandTest {
    private static final Money REFUND =
            Money.newBuilder().setAmount("446.17").setCurrency("USD").build();

    private volatile List<String> jobs = List.of();
    private volatile RemovalVerb poolVerb = RemovalVerb.DELETE;

    @BeforeEach
    void haveASeatOfEachKind() {
        server.answer(
                PoolServiceGrpc.getListSeatsMethod(),
                request -> ListSeatsResponse.newBuilder()
                        .addSeats(seat("s1", "hourly", RemovalVerb.DELETE))
                        .addSeats(seat("s2", "prepaid", RemovalVerb.UNSUBSCRIBE).setLocked(true))
                        .addSeats(seat("s3", "expired", RemovalVerb.RELEASE).setFrozen(true))
                        .addSeats(seat("s4", "", RemovalVerb.UNSUBSCRIBE))
                        .build());
        server.answer(
                PoolServiceGrpc.getDeleteNodesMethod(),
                request -> leaving(request.getNodesList()).build());
        server.answer(
                PoolServiceGrpc.getReleaseNodesMethod(),
                request -> leaving(request.getNodesList()).build());
        server.answer(
                PoolServiceGrpc.getUnsubscribeNodesMethod(),
                request -> leaving(request.getNodesList()).setRefund(REFUND).build());
        server.answer(
                PoolServiceGrpc.getGetPoolMethod(),
                request -> Pool.newBuilder()
                        .setRemovalVerb(poolVerb)
                        .setTerm(Term.newBuilder().setStage(Term.Stage.GRACE))
                        .build());
        server.answer(PoolServiceGrpc.getDeletePoolMethod(), request -> Pool.getDefaultInstance());
        server.answer(PoolServiceGrpc.getReleasePoolMethod(), request -> RemovePoolResponse.getDefaultInstance());
        server.answer(
                PoolServiceGrpc.getUnsubscribePoolMethod(),
                request -> RemovePoolResponse.newBuilder().setRefund(REFUND).build());
        server.answer(
                NodeServiceGrpc.getListNodesMethod(),
                request -> ListNodesResponse.newBuilder()
                        .addNodes(Node.newBuilder().setName("hourly").addAllJobIds(jobs))
                        .addNodes(Node.newBuilder()
                                .setName("expired")
                                .addAllJobIds(jobs)
                                .setBillingMode(Billing.Mode.PREPAID)
                                .setExpireTime(Timestamps.parseUnchecked("2025-12-30T23:59:59Z"))
                                .setRemovalVerb(RemovalVerb.RELEASE)
                                .setLocked(true))
                        .build());
    }

    @ParameterizedTest
    @CsvSource({
        "hourly, Delete, none, Deleting",
        "prepaid, Unsubscribe, 446.17 USD, Unsubscribing",
        "s4, Unsubscribe, 446.17 USD, Unsubscribing",
        "expired, Release, none, Releasing"
    })
    void removeShowsTheVerbAndTheRefundAndActsOnAYes(String node, String verb, String refund, String doing) {
        typed.add("yes");

        Result result = tarn("node remove " + node);

        assertThat(result.err())
                .containsPattern("Verb: +" + verb + "\nRefund: +" + refund + "\nRunning jobs: +none\n")
                .contains(verb + " " + node + " from pool local? [y/N]");
        assertThat(result.out()).startsWith(doing + " " + node + " from pool local.\n");
        assertThat(removals()).containsExactly(verb + "Nodes drain validate_only", verb + "Nodes");
    }

    @Test
    void withoutAYesNothingIsDone() {
        Result unanswered = tarn("node remove prepaid");
        typed.add("n");
        Result declined = tarn("node remove prepaid");

        assertThat(unanswered.err()).contains("446.17", "No answer came on standard input, so nothing was done");
        assertThat(List.of(unanswered, declined))
                .allMatch(result -> result.exitCode() == 1 && result.out().isEmpty());
        assertThat(tarn("node remove prepaid --dry-run --yes").out())
                .isEqualTo("Would unsubscribe prepaid from pool local.\nRefund: 446.17 USD.\n");
        assertThat(removals()).hasSize(3).allMatch(call -> call.endsWith("validate_only"));
    }

    @Test
    void runningJobsAreShownAndNeedAChoice() {
        jobs = List.of("7", "9");

        assertThat(tarn("node remove prepaid --yes").err()).contains("446.17", "7, 9", "--drain", "NODE_HAS_JOBS");
        assertThat(tarn("pool remove local --yes").err()).containsPattern("Running jobs: +7, 9\n");
        assertThat(tarn("node remove prepaid --drain").err()).contains("446.17 USD, less any further hours");
        assertThat(removals()).allMatch(call -> call.endsWith("validate_only"));
        server.calls.clear();

        assertThat(tarn("node remove prepaid --force --yes").err()).containsPattern("interrupt and requeue: +7, 9");
        assertThat(removals()).containsExactly("UnsubscribeNodes force validate_only", "UnsubscribeNodes force");
    }

    @Test
    void nodesWithDifferentVerbsOrNoSeatAreNamed() {
        assertThat(tarn("node remove prepaid hourly s4 --yes").err())
                .contains("Delete is for hourly; Unsubscribe is for prepaid, s4.");
        assertThat(tarn("node remove hourly nobody --yes").err()).contains("nobody", "NOT_FOUND");
        assertThat(removals()).isEmpty();
    }

    @Test
    void aVerbThatChangesAfterTheQuestionIsNotFollowed() {
        server.answer(PoolServiceGrpc.getReleaseNodesMethod(), request -> {
            if (!request.getValidateOnly()) {
                throw new Refusal(Reason.WRONG_REMOVAL_VERB, "It has been renewed.");
            }
            return leaving(request.getNodesList()).build();
        });

        assertThat(tarn("node remove expired --yes").err()).contains("WRONG_REMOVAL_VERB");
        assertThat(removals()).containsExactly("ReleaseNodes drain validate_only", "ReleaseNodes");
    }

    @ParameterizedTest
    @CsvSource({"DELETE, DeletePool", "UNSUBSCRIBE, UnsubscribePool", "RELEASE, ReleasePool"})
    void aPoolIsRemovedByItsVerb(RemovalVerb verb, String method) {
        poolVerb = verb;

        assertThat(tarn("pool remove local -y --drain").out()).contains("ing pool local. It goes once its nodes");
        assertThat(removals()).containsExactly(method + " drain validate_only", method + " drain");
    }

    @ParameterizedTest
    @CsvSource({
        "node delete hourly, DeleteNodes",
        "node unsubscribe prepaid --drain, UnsubscribeNodes drain",
        "node release expired --dry-run, ReleaseNodes validate_only",
        "pool delete local --force, DeletePool force",
        "pool unsubscribe local, UnsubscribePool",
        "pool release local, ReleasePool"
    })
    void theVerbsThemselvesMakeOneCallAndAskNothing(String line, String call) {
        onTerminal = true;

        Result result = tarn(line);

        assertThat(result.err()).isEmpty();
        assertThat(result.exitCode()).isZero();
        assertThat(removals()).containsExactly(call);
    }

    @Test
    void locksAreSetAndListedWithTheTerm() {
        LockNodesResponse changed = LockNodesResponse.newBuilder()
                .setPool(Pool.newBuilder().setName("local"))
                .build();
        server.answer(PoolServiceGrpc.getLockNodesMethod(), request -> changed);
        assertThat(tarn("node lock hourly s4").out()).isEqualTo("Locked hourly, s4 in pool local.\n");
        server.answer(PoolServiceGrpc.getUnlockNodesMethod(), request -> changed);
        tarn("node unlock hourly");

        assertThat(server.calls).map(call -> call.method()).containsSubsequence("LockNodes", "UnlockNodes");
        assertThat(tarn("node list").out())
                .containsPattern("expired .* PREPAID +2025-12-30T23:59:59Z +GRACE +RELEASE +locked\n")
                .doesNotContainPattern("hourly .*GRACE");
        assertThat(tarn("pool seats").out())
                .containsPattern("prepaid .* ACTIVE +locked +UNSUBSCRIBE")
                .containsPattern("expired .* RETENTION +- +RELEASE");
    }

    /** Each call that removes, with the switches that it sets. */
    private List<String> removals() {
        return server.calls.stream()
                .filter(call -> call.method().matches("(Delete|Unsubscribe|Release).*"))
                .map(call -> Stream.concat(Stream.of(call.method()), switches(call.request()))
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    private static Stream<String> switches(Message request) {
        return request.getAllFields().entrySet().stream()
                .filter(field -> field.getValue().equals(true))
                .map(field -> field.getKey().getName());
    }

    private DeleteNodesResponse.Builder leaving(List<String> nodes) {
        return DeleteNodesResponse.newBuilder().addAllNodes(nodes).addAllJobs(jobs);
    }

    private static Seat.Builder seat(String id, String node, RemovalVerb verb) {
        return Seat.newBuilder().setId(id).setNode(node).setRemovalVerb(verb);
    }
}
