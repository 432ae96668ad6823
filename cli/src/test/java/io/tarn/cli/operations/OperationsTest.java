package io.tarn.cli.operations;

import static io.tarn.api.v1.NodeProgress.Step.DONE;
import static io.tarn.api.v1.NodeProgress.Step.INSTALLING_SYSTEM;
import static io.tarn.api.v1.NodeProgress.Step.WAITING_FOR_TURN;
import static io.tarn.api.v1.NodeProgress.Step.WIPING;
import static io.tarn.api.v1.Operation.State.CANCELLED;
import static io.tarn.api.v1.Operation.State.FAILED;
import static io.tarn.api.v1.Operation.State.RUNNING;
import static io.tarn.api.v1.Operation.State.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import com.google.protobuf.TextFormat;
import com.google.protobuf.util.Timestamps;
import io.tarn.api.v1.GetOperationRequest;
import io.tarn.api.v1.Healing;
import io.tarn.api.v1.HealingServiceGrpc;
import io.tarn.api.v1.ListOperationsResponse;
import io.tarn.api.v1.NodeProgress;
import io.tarn.api.v1.Operation;
import io.tarn.api.v1.OperationServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.cli.CommandTest;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperationsTest extends CommandTest {
    private static final String ERASE = "\r\033[K";

    /** What each look at the operation finds. The last stays. */
    private final Queue<Operation> looks = new ConcurrentLinkedQueue<>();

    @BeforeEach
    void haveAResetOfTwoNodes() {
        looks.addAll(List.of(
                reset(RUNNING, node("n1", RUNNING, INSTALLING_SYSTEM), node("n2", RUNNING, WAITING_FOR_TURN)),
                reset(RUNNING, node("n1", RUNNING, INSTALLING_SYSTEM), node("n2", RUNNING, WAITING_FOR_TURN)),
                reset(RUNNING, node("n1", SUCCEEDED, DONE), node("n2", RUNNING, WIPING)),
                reset(SUCCEEDED, node("n1", SUCCEEDED, DONE), node("n2", SUCCEEDED, DONE))));
        server.answer(
                OperationServiceGrpc.getGetOperationMethod(),
                request -> looks.size() > 1 ? looks.poll() : looks.peek());
        Stream.of(
                        OperationServiceGrpc.getReplaceNodesMethod(),
                        OperationServiceGrpc.getResetNodesMethod(),
                        OperationServiceGrpc.getRebootNodesMethod(),
                        OperationServiceGrpc.getUpgradeDriverMethod(),
                        OperationServiceGrpc.getDrainNodesMethod(),
                        OperationServiceGrpc.getResumeNodesMethod(),
                        OperationServiceGrpc.getDisableAcceleratorMethod(),
                        OperationServiceGrpc.getEnableAcceleratorMethod())
                .forEach(method -> server.answer(method, request -> begun()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            replace a b -y --force                       | ReplaceNodes nodes: "a" nodes: "b" force: true
            reset a -y --os Rocky --max-percent 30       | ResetNodes nodes: "a" os: "Rocky" max_percent: 30
            reset a -y --drain --max-count 2             | ResetNodes nodes: "a" drain: true max_count: 2
            reboot a --drain --dry-run                   | RebootNodes nodes: "a" drain: true validate_only: true
            upgrade-driver -y --driver 580 --max-count 4 | UpgradeDriver driver_version: "580" max_count: 4
            drain a --deadline 2m -m fan                 | DrainNodes nodes: "a" deadline { seconds: 120 } comment: "fan"
            resume a b                                   | ResumeNodes nodes: "a" nodes: "b"
            disable-accelerator a --accelerator 3 --force | DisableAccelerator nodes: "a" accelerator: "3" force: true
            enable-accelerator a --accelerator GPU-1     | EnableAccelerator nodes: "a" accelerator: "GPU-1"
            """)
    void eachCommandMakesItsOneCall(String line, String call) {
        assertThat(tarn("node " + line).exitCode()).isZero();
        assertThat(changes()).containsExactly(call);
    }

    @Test
    void thePlanIsShownAndNothingBeginsWithoutAYes() {
        Result unanswered = tarn("node reset n1 n2 --drain");
        Result dryRun = tarn("node reset n1 n2 --drain --dry-run");

        assertThat(unanswered.exitCode()).isEqualTo(1);
        assertThat(unanswered.err())
                .containsPattern("At a time: +1 node\nJobs to wait for: +41\n")
                .contains("Reset n1, n2 in pool local? [y/N]", "nothing was done");
        assertThat(dryRun.out())
                .startsWith("Would reset n1, n2 in pool local.\n")
                .contains("41");
        assertThat(changes()).hasSize(2).allMatch(call -> call.endsWith("validate_only: true"));

        typed.add("y");
        assertThat(tarn("node reset n1 n2 --drain").exitCode()).isZero();
        assertThat(changes()).hasSize(4).last().asString().doesNotContain("validate_only");
    }

    @Test
    void aLogGetsOneLineForEachChange() {
        Result result = tarn("node reset n1 n2 -y");

        assertThat(result.err()).isEqualTo("""
                Operation 7: reset n1, n2 in pool local.
                Jobs to wait for: 41.
                n1: waiting for its turn
                n2: waiting for its turn
                n1: installing the system
                n1: done
                n2: wiping its jobs' data
                n2: done
                """);
        assertThat(result.out()).isEqualTo("Operation 7 succeeded.\n");
    }

    @Test
    void aTerminalGetsABarThatNeverWrapsAndIsGoneAtTheEnd() {
        screenWidth = OptionalInt.of(52);

        assertThat(tarn("operation wait 7").err().split(Pattern.quote(ERASE), -1))
                .filteredOn(piece -> !piece.isEmpty())
                .containsExactly(
                        "[####----------------] 0/2 0s  n1: installing the",
                        "n1: done\n",
                        "[##################--] 1/2 0s  n2: wiping its job",
                        "n2: done\n",
                        "[####################] 2/2 0s");
        assertThat(tarn("operation wait 7").err()).endsWith(ERASE);
    }

    @Test
    void jsonIsOnlyTheFinalReply() {
        screenWidth = OptionalInt.of(80);

        Result result = tarn("node reset n1 n2 -y -o json");

        assertThat(result.err()).isEmpty();
        assertThat(JsonParser.parseString(result.out())
                        .getAsJsonObject()
                        .get("state")
                        .getAsString())
                .isEqualTo("SUCCEEDED");
    }

    @Test
    void withoutWaitingTheIdIsAllTheOutputAndARepeatHasTheSameKey() {
        Result result = tarn("node reset n1 n2 -y --no-wait --idempotency-key nightly-1");

        assertThat(result.out()).isEqualTo("7\n");
        assertThat(result.err()).contains("tarn operation wait 7 --pool local");
        assertThat(server.calls).last().matches(call -> "nightly-1".equals(call.idempotencyKey()));
        assertThat(server.requests(GetOperationRequest.class)).isEmpty();
    }

    @Test
    void aFailureOrACancellationExitsWithItsCause() {
        ends(reset(
                        FAILED,
                        node("n1", FAILED, INSTALLING_SYSTEM)
                                .setFailureCause("It exited with 3.")
                                .setOutput("no disk"))
                .toBuilder()
                .setFailureCause("Node n1 failed."));
        Result failed = tarn("node reset n1 -y");
        Result asJson = tarn("operation wait 7 -o json");
        ends(reset(CANCELLED, node("n1", CANCELLED, WAITING_FOR_TURN)).toBuilder()
                .setCancelCause("By ada."));
        Result cancelled = tarn("operation wait 7");

        assertThat(List.of(failed, asJson, cancelled)).allMatch(result -> result.exitCode() == 1);
        assertThat(failed.err())
                .contains("n1: failed while installing the system: It exited with 3.", "tarn operation show 7")
                .endsWith("tarn: Operation 7 failed: Node n1 failed.\n");
        assertThat(asJson.out()).contains("\"FAILED\"");
        assertThat(cancelled.err()).endsWith("tarn: Operation 7 was cancelled: By ada.\n");
    }

    @Test
    void aRestartOfNodeServiceIsRiddenOut() {
        Instant back = now.get().plusSeconds(120);
        server.answer(OperationServiceGrpc.getGetOperationMethod(), request -> {
            if (now.get().isBefore(back)) {
                throw new Refusal(Reason.UNAVAILABLE, "node-service does not answer.");
            }
            return reset(SUCCEEDED, node("n1", SUCCEEDED, DONE));
        });
        screenWidth = OptionalInt.of(80);

        Result result = tarn("node reset n1 -y");

        assertThat(result.exitCode()).isZero();
        assertThat(result.err()).containsOnlyOnce(ERASE + "Lost contact");
        assertThat(changes()).hasSize(1);
    }

    @Test
    void aRestartOfTheGatewayIsRiddenOut() {
        onSleep = () -> {
            try {
                if (sleeps.size() == 1) {
                    server.stopGateway();
                } else if (sleeps.size() == 30) {
                    server.startGateway();
                }
            } catch (IOException | InterruptedException e) {
                throw new AssertionError(e);
            }
        };

        Result result = tarn("node reset n1 n2 -y");

        assertThat(result.err()).contains("Lost contact").endsWith("n2: done\n");
        assertThat(result.exitCode()).isZero();
    }

    @Test
    void ctrlCLeavesItRunningAndSaysHowToFollowOrCancelIt() {
        onSleep = () -> exitActions.forEach(Runnable::run);

        assertThat(tarn("node reset n1 n2 -y").err()).endsWith("""
                n2: waiting for its turn
                Operation 7 goes on.
                Follow it with 'tarn operation wait 7 --pool local --project default',
                or cancel it with 'tarn operation cancel 7 --pool local --project default'.
                """);
        assertThat(changes()).hasSize(1);
    }

    @Test
    void onlyACallThatGotNoAnswerMayHaveBegun() {
        for (Reason reason : List.of(Reason.UNAVAILABLE, Reason.NODE_BUSY)) {
            server.answer(OperationServiceGrpc.getDrainNodesMethod(), request -> {
                throw new Refusal(reason, "No.");
            });
            assertThat(tarn("node drain n1").err().contains("may have begun")).isEqualTo(reason == Reason.UNAVAILABLE);
        }
    }

    @Test
    void theRecordShowsStepsCausesAndOutputAsHarmlessText() {
        ends(reset(
                        FAILED,
                        node("n1", FAILED, INSTALLING_SYSTEM)
                                .setFailureCause("It exited with 3.")
                                .setOutput("booting\r\n\033[2Jno disk\n"))
                .toBuilder()
                .setAutomatic(true));

        assertThat(tarn("operation get 7 --node n1").out())
                .containsPattern("User: +\\(self-healing\\)")
                .containsPattern("n1 +FAILED +INSTALLING_SYSTEM .* It exited with 3.\n")
                .endsWith("Output for n1:\n  | booting\n  | \\u001b[2Jno disk\n");
        assertThat(server.requests(GetOperationRequest.class))
                .singleElement()
                .matches(get -> get.getNode().equals("n1"));
    }

    @Test
    void theListJoinsPoolsNewestFirst() {
        server.pools("old", "young");
        server.answer(
                OperationServiceGrpc.getListOperationsMethod(),
                request -> ListOperationsResponse.newBuilder()
                        .addOperations(begun().toBuilder()
                                .setPool(request.getPool())
                                .setCreateTime(
                                        Timestamps.fromSeconds(request.getPool().length())))
                        .build());

        assertThat(tarn("operation list --type reset,driver-upgrade --state running --node n1")
                        .out())
                .containsPattern("\n7 +young +RESET +RUNNING +0/2 +n1,n2 .*\n7 +old ");
        assertThat(changes())
                .containsOnly(
                        "ListOperations page_size: 1000 type: RESET type: DRIVER_UPGRADE state: RUNNING node: \"n1\"");
    }

    @Test
    void cancellingSaysWhatIsSeenThrough() {
        server.answer(
                OperationServiceGrpc.getCancelOperationMethod(),
                request -> reset(
                        RUNNING, node("n1", RUNNING, INSTALLING_SYSTEM), node("n2", CANCELLED, WAITING_FOR_TURN)));

        assertThat(tarn("operation cancel 7").out())
                .isEqualTo("Operation 7 ends once the work on n1 is seen through.\n");
    }

    @Test
    void healingChangesOnlyWhatIsGiven() {
        Healing healing = Healing.newBuilder()
                .setEnabled(true)
                .setStandbyNodes(1)
                .setBreakerTripped(true)
                .build();
        server.answer(HealingServiceGrpc.getUpdateHealingMethod(), request -> healing);
        server.answer(HealingServiceGrpc.getGetHealingMethod(), request -> healing);

        tarn("healing set off");
        tarn("healing set --standby 0");

        assertThat(changes()).containsExactly("UpdateHealing enabled: false", "UpdateHealing standby_nodes: 0");
        assertThat(tarn("healing get").out())
                .containsPattern("Self-healing: +on\nStandby nodes: +1 .*\nBreaker: +tripped");
    }

    private void ends(Operation.Builder operation) {
        looks.clear();
        looks.add(operation.build());
    }

    /** The calls that are not look-ups, each with the fields after its project and pool. */
    private List<String> changes() {
        return server.calls.stream()
                .filter(call -> !call.method().matches("ListPools|GetOperation"))
                .map(call -> call.method() + " "
                        + TextFormat.printer()
                                .printToString(call.request())
                                .replaceFirst("^project: \"default\"\npool: \"\\w+\"\n", "")
                                .replaceAll("\\s+", " ")
                                .strip())
                .toList();
    }

    private Operation begun() {
        return reset(RUNNING, node("n1", RUNNING, WAITING_FOR_TURN), node("n2", RUNNING, WAITING_FOR_TURN)).toBuilder()
                .addJobs("41")
                .build();
    }

    private Operation reset(Operation.State state, NodeProgress.Builder... nodes) {
        Operation.Builder operation = Operation.newBuilder()
                .setId("7")
                .setPool("local")
                .setType(Operation.Type.RESET)
                .setState(state)
                .setMaxCount(1)
                .setCreateTime(Timestamps.fromMillis(now.get().toEpochMilli()));
        Stream.of(nodes).forEach(operation::addNodes);
        return operation.build();
    }

    private static NodeProgress.Builder node(String name, Operation.State state, NodeProgress.Step step) {
        return NodeProgress.newBuilder().setNode(name).setState(state).setStep(step);
    }
}
