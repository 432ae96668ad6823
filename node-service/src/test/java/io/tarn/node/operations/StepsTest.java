package io.tarn.node.operations;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.NodeProgress;
import io.tarn.api.v1.Operation;
import io.tarn.node.provisioning.Verdict;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepsTest {
    @ParameterizedTest
    @CsvSource({
        "RESET, true, true, WAITING_FOR_JOBS INSTALLING_SYSTEM INSTALLING_DRIVER WIPING DONE",
        "RESET, true, false, WAITING_FOR_JOBS INSTALLING_SYSTEM WIPING DONE",
        "RESET, false, false, WAITING_FOR_JOBS WIPING DONE",
        "DRIVER_UPGRADE, true, true, WAITING_FOR_JOBS INSTALLING_DRIVER DONE",
        "DRIVER_UPGRADE, true, false, DONE",
        "REBOOT, true, false, WAITING_FOR_JOBS REBOOTING DONE",
        "DRAIN, true, false, WAITING_FOR_JOBS DONE",
        "RESUME, true, false, DONE"
    })
    void withNothingInItsWayANodeTakesTheseSteps(
            Operation.Type type, boolean installsSystem, boolean needsDriver, String steps) {
        List<String> taken = new ArrayList<>();
        NodeProgress.Step step = NodeProgress.Step.WAITING_FOR_TURN;
        while (step != NodeProgress.Step.DONE) {
            step = ((Steps.Move.Go) Steps.next(new Steps.Situation(
                            type,
                            step,
                            false,
                            false,
                            true,
                            false,
                            false,
                            0,
                            false,
                            "",
                            Steps.Spare.NONE,
                            installsSystem,
                            needsDriver,
                            Verdict.DONE,
                            false)))
                    .step();
            taken.add(step.name());
        }
        assertThat(String.join(" ", taken)).isEqualTo(steps);
    }

    @Test
    void whateverHappensNoMachineIsTouchedWronglyAndNothingIsDoneUnseen() {
        Random random = new Random(1);
        List<Operation.Type> types = List.of(
                Operation.Type.REPLACE,
                Operation.Type.RESET,
                Operation.Type.REBOOT,
                Operation.Type.DRIVER_UPGRADE,
                Operation.Type.DRAIN);
        Set<NodeProgress.Step> reached = EnumSet.noneOf(NodeProgress.Step.class);
        for (int history = 0; history < 5_000; history++) {
            Operation.Type type = types.get(random.nextInt(types.size()));
            NodeProgress.Step step = NodeProgress.Step.WAITING_FOR_TURN;
            while (step != NodeProgress.Step.DONE) {
                Steps.Situation node = situation(type, step, random);
                Steps.Move move = Steps.next(node);
                if (move instanceof Steps.Move.Wait wait) {
                    assertThat(!wait.interrupt() || node.force() || node.overdue())
                            .as("%s", node)
                            .isTrue();
                } else if (move instanceof Steps.Move.Go go) {
                    assertThat(isAllowed(node, go.step()))
                            .as("%s to %s", node, go)
                            .isTrue();
                    step = go.step();
                    reached.add(step);
                } else {
                    break;
                }
            }
        }
        assertThat(reached).containsAll(EnumSet.range(NodeProgress.Step.WAITING_FOR_SPARE, NodeProgress.Step.DONE));
    }

    private static boolean isAllowed(Steps.Situation node, NodeProgress.Step next) {
        if (Steps.actionOf(node.step()).isPresent()) {
            return !node.withdrawn() && node.verdict().equals(Verdict.DONE);
        }
        boolean swaps = node.type() == Operation.Type.REPLACE && next == NodeProgress.Step.DONE;
        boolean takesDown = swaps || Steps.actionOf(next).isPresent();
        return !node.withdrawn()
                && !node.halted()
                && !(takesDown && node.jobs() > 0)
                && (!swaps || node.spare() == Steps.Spare.PREPARED);
    }

    private static Steps.Situation situation(Operation.Type type, NodeProgress.Step step, Random random) {
        BooleanSupplier seldom = () -> random.nextInt(12) == 0;
        return new Steps.Situation(
                type,
                step,
                seldom.getAsBoolean(),
                seldom.getAsBoolean(),
                random.nextBoolean(),
                random.nextBoolean(),
                seldom.getAsBoolean(),
                random.nextInt(2),
                seldom.getAsBoolean(),
                seldom.getAsBoolean() ? "Hot." : "",
                List.of(Steps.Spare.values()).get(random.nextInt(4)),
                random.nextBoolean(),
                random.nextBoolean(),
                List.of(Verdict.DONE, Verdict.PENDING, new Verdict.Failed("No."))
                        .get(random.nextInt(3)),
                seldom.getAsBoolean());
    }
}
