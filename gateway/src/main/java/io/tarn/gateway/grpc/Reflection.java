package io.tarn.gateway.grpc;

import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Message;
import com.google.rpc.ErrorInfo;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import io.grpc.protobuf.ProtoFileDescriptorSupplier;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.quarkus.grpc.reflection.service.ReflectionServiceV1;
import io.smallrye.mutiny.Multi;
import io.tarn.contracts.Contracts;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** gRPC's reflection service, which describes the public services to anyone, as the OpenAPI document does. */
final class Reflection {
    /** The two versions differ only in their names. */
    static final Set<String> PATHS = Set.of(
            "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo",
            "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo");

    private final ReflectionServiceV1 listed;
    /** Also knows ErrorInfo, which no service refers to, so that tools can show a refusal's reason. */
    private final ReflectionServiceV1 described;

    Reflection() {
        List<ServerServiceDefinition> services = Contracts.publicServices().stream()
                .map(service ->
                        entry(service.getName(), Contracts.describe(service).getFile()))
                .toList();
        ServerServiceDefinition errors =
                entry("errors", ErrorInfo.getDescriptor().getFile());
        this.listed = new ReflectionServiceV1(services);
        this.described = new ReflectionServiceV1(
                Stream.concat(services.stream(), Stream.of(errors)).toList());
    }

    Multi<Message> answer(Multi<Message> requests) {
        return requests.map(ServerReflectionRequest.class::cast)
                .concatMap(request -> (request.hasListServices() ? listed : described)
                        .serverReflectionInfo(Multi.createFrom().item(request)));
    }

    private static ServerServiceDefinition entry(String name, FileDescriptor file) {
        ProtoFileDescriptorSupplier schema = () -> file;
        return ServerServiceDefinition.builder(ServiceDescriptor.newBuilder(name)
                        .setSchemaDescriptor(schema)
                        .build())
                .build();
    }
}
