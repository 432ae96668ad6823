package io.tarn.job.queues;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.api.v1.QueueServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class QueueApi implements BindableService {
    private final Endpoints endpoints;
    private final Queues queues;

    QueueApi(Endpoints endpoints, Queues queues) {
        this.endpoints = endpoints;
        this.queues = queues;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(QueueServiceGrpc.getServiceDescriptor())
                .unary(QueueServiceGrpc.getCreateQueueMethod(), queues::create)
                .unary(QueueServiceGrpc.getListQueuesMethod(), queues::list)
                .unary(QueueServiceGrpc.getGetQueueMethod(), queues::get)
                .unary(QueueServiceGrpc.getListQueueNodesMethod(), queues::listNodes)
                .unary(QueueServiceGrpc.getUpdateQueueMethod(), queues::update)
                .unary(QueueServiceGrpc.getDeleteQueueMethod(), queues::delete)
                .build();
    }
}
