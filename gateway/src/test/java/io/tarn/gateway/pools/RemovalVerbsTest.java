package io.tarn.gateway.pools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.DeleteNodesRequest;
import io.tarn.api.v1.ListNodesResponse;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.RemovalVerb;
import io.tarn.api.v1.Seat;
import io.tarn.api.v1.UnsubscribeNodesRequest;
import io.tarn.gateway.api.ApiMethod;
import io.tarn.kit.rules.Times;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RemovalVerbsTest {
    private static final Instant LAST_SECOND = Instant.parse("2027-02-01T23:59:59Z");

    @ParameterizedTest
    @CsvSource({"PAY_PER_USE,1000,DELETE", "INVENTORY,1000,DELETE", "PREPAID,999,UNSUBSCRIBE", "PREPAID,1000,RELEASE"})
    void theVerbFollowsFromTheSeatAndTheTime(Billing.Mode mode, int millisIntoLastSecond, RemovalVerb verb) {
        ListNodesResponse page = ListNodesResponse.newBuilder()
                .addNodes(Node.newBuilder().setBillingMode(mode).setExpireTime(Times.toProto(LAST_SECOND)))
                .build();
        assertThat(((ListNodesResponse) RemovalVerbs.show(page, LAST_SECOND.plusMillis(millisIntoLastSecond)))
                        .getNodesList())
                .map(Node::getRemovalVerb)
                .containsExactly(verb);
    }

    @Test
    void anotherVerbIsRefusedWithTheRightOne() {
        List<Seat> seats = List.of(Seat.newBuilder()
                .setNode("n1")
                .setBillingMode(Billing.Mode.PREPAID)
                .setExpireTime(Times.toProto(LAST_SECOND))
                .build());
        RemovalVerbs.check(UnsubscribeNodesRequest.getDefaultInstance(), seats, LAST_SECOND);
        assertThatThrownBy(() -> RemovalVerbs.check(DeleteNodesRequest.getDefaultInstance(), seats, LAST_SECOND))
                .hasMessageContaining("UNSUBSCRIBE");
        assertThatThrownBy(() -> RemovalVerbs.check(
                        UnsubscribeNodesRequest.getDefaultInstance(), seats, LAST_SECOND.plusSeconds(1)))
                .hasMessageContaining("RELEASE");
    }

    @Test
    void noOtherReplyHoldsANodeThatWouldGoWithoutItsVerb() {
        assertThat(ApiMethod.PUBLIC)
                .filteredOn(method -> holdsNode(method.descriptor().getOutputType()))
                .allMatch(method -> !method.serverStreams())
                .map(method -> method.descriptor().getOutputType())
                .containsOnly(Node.getDescriptor(), ListNodesResponse.getDescriptor());
    }

    private static boolean holdsNode(Descriptor message) {
        return message.equals(Node.getDescriptor())
                || message.getFields().stream()
                        .filter(field -> field.getJavaType() == FieldDescriptor.JavaType.MESSAGE)
                        .anyMatch(field -> holdsNode(field.getMessageType()));
    }
}
