package io.tarn.gateway.grpc;

import com.google.protobuf.Message;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.quarkus.grpc.reflection.service.ReflectionServiceV1;
import io.smallrye.mutiny.Multi;
import io.tarn.contracts.Contracts;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** gRPC's reflection service, which describes the public services to anyone, as the OpenAPI document does. */
record Reflection(Message request, UnaryOperator<Multi<Message>> answers) {
    /** The two versions differ only in their names. */
    static Map<String, Reflection> byPath() {
        List<ServerServiceDefinition> services =
                Contracts.publicServices().stream().map(Reflection::unbound).toList();
        ReflectionServiceV1 service = new ReflectionServiceV1(services);
        Reflection reflection = new Reflection(
                ServerReflectionRequest.getDefaultInstance(),
                requests -> service.serverReflectionInfo(requests.map(ServerReflectionRequest.class::cast))
                        .map(Message.class::cast));
        return Map.of(
                "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo", reflection,
                "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", reflection);
    }

    private static ServerServiceDefinition unbound(ServiceDescriptor service) {
        return ServerServiceDefinition.builder(ServiceDescriptor.newBuilder(service.getName())
                        .setSchemaDescriptor(service.getSchemaDescriptor())
                        .build())
                .build();
    }
}
