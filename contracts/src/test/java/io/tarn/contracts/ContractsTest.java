package io.tarn.contracts;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.rpc.Code;
import io.tarn.api.v1.Permission;
import io.tarn.api.v1.Reason;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class ContractsTest {
    static Stream<MethodDescriptor> methods() {
        return Contracts.publicServices().stream()
                .flatMap(service -> Contracts.describe(service).getMethods().stream());
    }

    @ParameterizedTest
    @MethodSource("methods")
    void everyMethodDeclaresAPermissionAndNamesTheProjectThatItIsCheckedIn(MethodDescriptor method) {
        Permission permission = Contracts.permission(method);
        assertThat(permission).as(method.getFullName()).isNotEqualTo(Permission.PERMISSION_UNSPECIFIED);
        assertThat(method.getInputType().findFieldByName("project") != null)
                .as(method.getFullName())
                .isEqualTo(!Contracts.roles(permission).isEmpty() || permission == Permission.QUOTAS_MANAGE);
    }

    @Test
    void everyServiceThatIsNotInternalIsListedAsPublic() throws Exception {
        try (InputStream in = Contracts.class.getResourceAsStream(Contracts.DESCRIPTOR_SET_RESOURCE)) {
            List<String> declared = FileDescriptorSet.parseFrom(in).getFileList().stream()
                    .filter(file -> !file.getPackage().equals("tarn.internal.v1"))
                    .flatMap(file -> file.getServiceList().stream().map(s -> file.getPackage() + "." + s.getName()))
                    .toList();
            assertThat(Contracts.publicServices())
                    .map(io.grpc.ServiceDescriptor::getName)
                    .containsExactlyInAnyOrderElementsOf(declared);
        }
    }

    @Test
    void detailsThatContradictTheStatusAreNoRefusal() {
        var trailers = new Refusal(Reason.UNAVAILABLE, "No.").toGrpc().getTrailers();

        assertThat(Refusal.in(io.grpc.Status.CANCELLED.asRuntimeException(trailers)))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"REASON_UNSPECIFIED", "UNRECOGNIZED"})
    void aRefusalCrossesGrpcWhole(Reason reason) {
        Refusal sent = new Refusal(reason, "No.").with("limit", 3);
        Refusal received = Refusal.in(sent.toGrpc()).orElseThrow();
        assertThat(sent.code()).isNotEqualTo(Code.OK);
        assertThat(received.reason()).isEqualTo(reason);
        assertThat(received.getMessage()).isEqualTo("No.");
        assertThat(received.values()).containsEntry("limit", "3");
    }
}
