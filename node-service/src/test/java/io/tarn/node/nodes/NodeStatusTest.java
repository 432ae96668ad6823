package io.tarn.node.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Fault;
import io.tarn.api.v1.Node;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeStatusTest {
    @ParameterizedTest
    @CsvSource({
        "AVAILABLE, Cordoned., PAUSED, Cordoned.",
        "AVAILABLE, '', AVAILABLE, ''",
        "ABNORMAL, Cordoned., ABNORMAL, ''",
        "DRAINING, Cordoned., DRAINING, ''"
    })
    void aCordonPausesOnlyAnAvailableNode(Node.State without, String cordon, Node.State with, String reason) {
        assertThat(new NodeStatus(without, "").under(cordon)).isEqualTo(new NodeStatus(with, reason));
    }

    @ParameterizedTest
    @CsvSource({
        "closing frozen faulty, REBOOTING, DELETING",
        "frozen faulty, REBOOTING, FROZEN",
        "faulty paused, REBOOTING, REBOOTING",
        "faulty paused unprepared, DRAINING, ABNORMAL",
        "unprepared paused, DRAINING, CREATING",
        "paused, DRAINING, DRAINING",
        "paused, STATE_UNSPECIFIED, PAUSED",
        "standby, STATE_UNSPECIFIED, PAUSED",
        "well, STATE_UNSPECIFIED, AVAILABLE"
    })
    void theFirstStateThatAppliesWins(String is, Node.State activity, Node.State state) {
        List<Fault> faults = is.contains("faulty") ? List.of(Fault.getDefaultInstance()) : List.of();
        assertThat(NodeStatus.of(new NodeStatus.Facts(
                                is.contains("closing"),
                                is.contains("frozen"),
                                activity,
                                "",
                                faults,
                                !is.contains("unprepared"),
                                is.contains("paused"),
                                is.contains("standby")))
                        .state())
                .isEqualTo(state);
    }
}
