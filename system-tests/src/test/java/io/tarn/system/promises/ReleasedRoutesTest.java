package io.tarn.system.promises;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.api.AnnotationsProto;
import com.google.api.HttpRule;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.DescriptorProtos.MethodDescriptorProto;
import com.google.protobuf.DescriptorProtos.ServiceDescriptorProto;
import com.google.protobuf.ExtensionRegistry;
import com.google.protobuf.TextFormat;
import io.tarn.contracts.Contracts;
import io.tarn.system.harness.Installation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;

/** REST routes are options of their methods, which {@code buf breaking} does not compare. */
class ReleasedRoutesTest {
    @Test
    void everyReleasedRouteIsStillServedByItsMethod() throws IOException {
        try (InputStream released = new GZIPInputStream(
                        Files.newInputStream(Installation.CHECKOUT.resolve(".ci/released/contracts.binpb.gz")));
                InputStream current = Contracts.class.getResourceAsStream(Contracts.DESCRIPTOR_SET_RESOURCE)) {
            List<String> gone = routes(released);
            assertThat(gone).isNotEmpty();
            gone.removeAll(routes(current));
            assertThat(gone).as("released routes that have changed or gone").isEmpty();
        }
    }

    private static List<String> routes(InputStream descriptors) throws IOException {
        ExtensionRegistry extensions = ExtensionRegistry.newInstance();
        extensions.add(AnnotationsProto.http);
        List<String> routes = new ArrayList<>();
        for (FileDescriptorProto file :
                FileDescriptorSet.parseFrom(descriptors, extensions).getFileList()) {
            for (ServiceDescriptorProto service : file.getServiceList()) {
                for (MethodDescriptorProto method : service.getMethodList()) {
                    bindings(method.getOptions().getExtension(AnnotationsProto.http))
                            .forEach(route -> routes.add(service.getName() + "." + method.getName() + " " + route));
                }
            }
        }
        return routes;
    }

    private static Stream<String> bindings(HttpRule rule) {
        return Stream.concat(
                        Stream.of(rule.toBuilder().clearAdditionalBindings().build()),
                        rule.getAdditionalBindingsList().stream())
                .map(TextFormat.printer().emittingSingleLine(true)::printToString)
                .filter(binding -> !binding.isEmpty());
    }
}
