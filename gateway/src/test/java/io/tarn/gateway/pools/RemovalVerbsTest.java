package io.tarn.gateway.pools;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.ListNodesResponse;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.RemovalVerb;
import io.tarn.gateway.api.ApiMethod;
import org.junit.jupiter.api.Test;

class RemovalVerbsTest {
    @Test
    void payPerUseIsDeletedAndPrepaidIsUnsubscribed() {
        ListNodesResponse page = ListNodesResponse.newBuilder()
                .addNodes(Node.newBuilder().setBillingMode(Billing.Mode.PAY_PER_USE))
                .addNodes(Node.newBuilder().setBillingMode(Billing.Mode.PREPAID))
                .build();

        assertThat(((ListNodesResponse) RemovalVerbs.show(page)).getNodesList())
                .map(Node::getRemovalVerb)
                .containsExactly(RemovalVerb.DELETE, RemovalVerb.UNSUBSCRIBE);
        assertThat(((Node) RemovalVerbs.show(page.getNodes(0))).getRemovalVerb())
                .isEqualTo(RemovalVerb.DELETE);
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
