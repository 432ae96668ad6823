package io.tarn.node.operations;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.api.v1.OperationServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class OperationApi implements BindableService {
    private final Endpoints endpoints;
    private final OperationCommands commands;
    private final OperationQueries queries;

    OperationApi(Endpoints endpoints, OperationCommands commands, OperationQueries queries) {
        this.endpoints = endpoints;
        this.commands = commands;
        this.queries = queries;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(OperationServiceGrpc.getServiceDescriptor())
                .unary(
                        OperationServiceGrpc.getReplaceNodesMethod(),
                        (call, request) -> commands.begin(call, request, Order.of(request)))
                .unary(
                        OperationServiceGrpc.getResetNodesMethod(),
                        (call, request) -> commands.begin(call, request, Order.of(request)))
                .unary(
                        OperationServiceGrpc.getRebootNodesMethod(),
                        (call, request) -> commands.begin(call, request, Order.of(request)))
                .unary(
                        OperationServiceGrpc.getUpgradeDriverMethod(),
                        (call, request) -> commands.begin(call, request, Order.of(request)))
                .unary(
                        OperationServiceGrpc.getDrainNodesMethod(),
                        (call, request) -> commands.begin(call, request, Order.of(request)))
                .unary(
                        OperationServiceGrpc.getResumeNodesMethod(),
                        (call, request) -> commands.begin(call, request, Order.of(request)))
                .unary(
                        OperationServiceGrpc.getDisableAcceleratorMethod(),
                        (call, request) -> commands.begin(call, request, Order.of(request)))
                .unary(
                        OperationServiceGrpc.getEnableAcceleratorMethod(),
                        (call, request) -> commands.begin(call, request, Order.of(request)))
                .unary(OperationServiceGrpc.getCancelOperationMethod(), commands::cancel)
                .unary(OperationServiceGrpc.getGetOperationMethod(), queries::get)
                .unary(OperationServiceGrpc.getListOperationsMethod(), queries::list)
                .build();
    }
}
