package io.tarn.gateway.api;

import static java.util.Objects.requireNonNull;

import com.google.api.AnnotationsProto;
import com.google.api.HttpRule;
import com.google.protobuf.Descriptors;
import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.PrototypeMarshaller;
import io.tarn.api.v1.OptionsProto;
import io.tarn.api.v1.Owner;
import io.tarn.api.v1.Permission;
import io.tarn.api.v1.TunnelPiece;
import io.tarn.contracts.Contracts;
import java.util.List;

/**
 * What the contracts declare about one method.
 *
 * @param name the gRPC method's full name
 * @param request an empty request
 * @param reply an empty reply
 */
public record ApiMethod(
        String name,
        Descriptors.MethodDescriptor descriptor,
        Message request,
        Message reply,
        Permission permission,
        Owner owner,
        HttpRule http) {
    /** Every method that the gateway offers. */
    public static final List<ApiMethod> PUBLIC = Contracts.publicServices().stream()
            .flatMap(service -> service.getMethods().stream())
            .map(ApiMethod::of)
            .toList();

    public static ApiMethod of(MethodDescriptor<?, ?> method) {
        Descriptors.MethodDescriptor descriptor = Contracts.describe(method);
        return new ApiMethod(
                method.getFullMethodName(),
                descriptor,
                prototype(method.getRequestMarshaller()),
                prototype(method.getResponseMarshaller()),
                Contracts.permission(descriptor),
                Contracts.owner(descriptor.getService()),
                descriptor.getOptions().getExtension(AnnotationsProto.http));
    }

    private static Message prototype(MethodDescriptor.Marshaller<?> marshaller) {
        return (Message) requireNonNull(((PrototypeMarshaller<?>) marshaller).getMessagePrototype());
    }

    public boolean clientStreams() {
        return descriptor.isClientStreaming();
    }

    public boolean serverStreams() {
        return descriptor.isServerStreaming();
    }

    public boolean takes(String field) {
        return descriptor.getInputType().findFieldByName(field) != null;
    }

    /** Whether it is about one pool. A `pool` that is not in its route is only a filter. */
    public boolean namesPool() {
        return takes("pool") && (!http.hasGet() || http.getGet().contains("{pool}"));
    }

    /** Whether it is a stream that a caller can take up again where it broke off. */
    public boolean resumes() {
        return serverStreams() && takes("cursor");
    }

    /** Whether it is a stream of what happens, which may never end by itself. */
    public boolean watches() {
        return serverStreams() && http.getGet().endsWith(":watch");
    }

    /** Whether it is a stream both ways whose caller sends nothing more until it has been answered. */
    public boolean tunnels() {
        return reply instanceof TunnelPiece;
    }

    public boolean outlivesPool() {
        return descriptor.getOptions().getExtension(OptionsProto.outlivesPool);
    }

    /** The Content-Type of its reply, where that is raw bytes. */
    public String mediaType() {
        String declared = descriptor.getOptions().getExtension(OptionsProto.mediaType);
        return declared.isEmpty() ? "application/octet-stream" : declared;
    }

    public boolean changesSomething() {
        return !http.hasGet() && !serverStreams();
    }
}
