package io.tarn.job.uploads;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.agent.v1.AgentUploadServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class AgentUploadApi implements BindableService {
    private final Endpoints endpoints;
    private final Uploads uploads;

    AgentUploadApi(Endpoints endpoints, Uploads uploads) {
        this.endpoints = endpoints;
        this.uploads = uploads;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(AgentUploadServiceGrpc.getServiceDescriptor())
                .serverStream(AgentUploadServiceGrpc.getDownloadUploadMethod(), uploads::download)
                .build();
    }
}
