package io.tarn.contracts;

import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Descriptors.ServiceDescriptor;
import io.grpc.protobuf.ProtoMethodDescriptorSupplier;
import io.grpc.protobuf.ProtoServiceDescriptorSupplier;
import io.tarn.agent.v1.AgentServiceGrpc;
import io.tarn.agent.v1.AgentUploadServiceGrpc;
import io.tarn.api.v1.AuditServiceGrpc;
import io.tarn.api.v1.BillingCredentialServiceGrpc;
import io.tarn.api.v1.BillingServiceGrpc;
import io.tarn.api.v1.ConsumptionServiceGrpc;
import io.tarn.api.v1.CostServiceGrpc;
import io.tarn.api.v1.EventServiceGrpc;
import io.tarn.api.v1.FlavorServiceGrpc;
import io.tarn.api.v1.HealingServiceGrpc;
import io.tarn.api.v1.IdentityServiceGrpc;
import io.tarn.api.v1.InstallationServiceGrpc;
import io.tarn.api.v1.JobFileServiceGrpc;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.LimitServiceGrpc;
import io.tarn.api.v1.MachineServiceGrpc;
import io.tarn.api.v1.MetricsServiceGrpc;
import io.tarn.api.v1.NetworkServiceGrpc;
import io.tarn.api.v1.NodeServiceGrpc;
import io.tarn.api.v1.OperationServiceGrpc;
import io.tarn.api.v1.OptionsProto;
import io.tarn.api.v1.Owner;
import io.tarn.api.v1.Permission;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.ProjectServiceGrpc;
import io.tarn.api.v1.QueueServiceGrpc;
import io.tarn.api.v1.ReservationServiceGrpc;
import io.tarn.api.v1.ResourceServiceGrpc;
import io.tarn.api.v1.Role;
import io.tarn.api.v1.SecretServiceGrpc;
import io.tarn.api.v1.SizingServiceGrpc;
import io.tarn.api.v1.TunnelServiceGrpc;
import io.tarn.api.v1.UsageServiceGrpc;
import io.tarn.api.v1.WebhookHostServiceGrpc;
import io.tarn.api.v1.WebhookServiceGrpc;
import java.util.List;
import java.util.Objects;

/** What the .proto files declare about the API. */
public final class Contracts {
    /** A {@link FileDescriptor} set of every contract, with its comments. */
    public static final String DESCRIPTOR_SET_RESOURCE = "/tarn/contracts.binpb";

    private Contracts() {}

    /** Every service that the gateway offers. */
    public static List<io.grpc.ServiceDescriptor> publicServices() {
        return List.of(
                IdentityServiceGrpc.getServiceDescriptor(),
                ProjectServiceGrpc.getServiceDescriptor(),
                FlavorServiceGrpc.getServiceDescriptor(),
                MachineServiceGrpc.getServiceDescriptor(),
                NetworkServiceGrpc.getServiceDescriptor(),
                PoolServiceGrpc.getServiceDescriptor(),
                BillingServiceGrpc.getServiceDescriptor(),
                BillingCredentialServiceGrpc.getServiceDescriptor(),
                LimitServiceGrpc.getServiceDescriptor(),
                CostServiceGrpc.getServiceDescriptor(),
                NodeServiceGrpc.getServiceDescriptor(),
                OperationServiceGrpc.getServiceDescriptor(),
                HealingServiceGrpc.getServiceDescriptor(),
                JobServiceGrpc.getServiceDescriptor(),
                JobFileServiceGrpc.getServiceDescriptor(),
                TunnelServiceGrpc.getServiceDescriptor(),
                SecretServiceGrpc.getServiceDescriptor(),
                QueueServiceGrpc.getServiceDescriptor(),
                ReservationServiceGrpc.getServiceDescriptor(),
                EventServiceGrpc.getServiceDescriptor(),
                UsageServiceGrpc.getServiceDescriptor(),
                ConsumptionServiceGrpc.getServiceDescriptor(),
                SizingServiceGrpc.getServiceDescriptor(),
                MetricsServiceGrpc.getServiceDescriptor(),
                ResourceServiceGrpc.getServiceDescriptor(),
                AuditServiceGrpc.getServiceDescriptor(),
                InstallationServiceGrpc.getServiceDescriptor(),
                WebhookServiceGrpc.getServiceDescriptor(),
                WebhookHostServiceGrpc.getServiceDescriptor(),
                AgentServiceGrpc.getServiceDescriptor(),
                AgentUploadServiceGrpc.getServiceDescriptor());
    }

    public static ServiceDescriptor describe(io.grpc.ServiceDescriptor service) {
        return ((ProtoServiceDescriptorSupplier) Objects.requireNonNull(service.getSchemaDescriptor()))
                .getServiceDescriptor();
    }

    public static MethodDescriptor describe(io.grpc.MethodDescriptor<?, ?> method) {
        return ((ProtoMethodDescriptorSupplier) Objects.requireNonNull(method.getSchemaDescriptor()))
                .getMethodDescriptor();
    }

    public static Permission permission(MethodDescriptor method) {
        return method.getOptions().getExtension(OptionsProto.permission);
    }

    public static Owner owner(ServiceDescriptor service) {
        return service.getOptions().getExtension(OptionsProto.owner);
    }

    /** The project roles that hold a permission; none, for one that is not about a project. */
    public static List<Role> roles(Permission permission) {
        return permission.getValueDescriptor().getOptions().getExtension(OptionsProto.roles);
    }

    public static boolean isBillingReaders(Permission permission) {
        return permission.getValueDescriptor().getOptions().getExtension(OptionsProto.billingReader);
    }
}
