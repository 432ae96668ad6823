package io.tarn.node.machines;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.api.v1.MachineServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class MachineApi implements BindableService {
    private final Endpoints endpoints;
    private final Enrolment enrolment;
    private final MachineQueries queries;
    private final MachineCommands commands;
    private final CredentialCommands credentials;

    MachineApi(
            Endpoints endpoints,
            Enrolment enrolment,
            MachineQueries queries,
            MachineCommands commands,
            CredentialCommands credentials) {
        this.credentials = credentials;
        this.commands = commands;
        this.endpoints = endpoints;
        this.enrolment = enrolment;
        this.queries = queries;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(MachineServiceGrpc.getServiceDescriptor())
                .unary(MachineServiceGrpc.getCreateJoinTokenMethod(), enrolment::createJoinToken)
                .unary(MachineServiceGrpc.getApproveMachineMethod(), commands::approve)
                .unary(MachineServiceGrpc.getReturnMachineMethod(), commands::giveBack)
                .unary(MachineServiceGrpc.getRetireMachineMethod(), commands::retire)
                .unary(MachineServiceGrpc.getChangeMachineFlavorMethod(), commands::changeFlavor)
                .unary(MachineServiceGrpc.getRotateMachineCredentialMethod(), credentials::rotate)
                .unary(MachineServiceGrpc.getRevokeMachineCredentialMethod(), credentials::revoke)
                .unary(MachineServiceGrpc.getGetMachineMethod(), queries::get)
                .unary(MachineServiceGrpc.getListMachinesMethod(), queries::list)
                .build();
    }
}
