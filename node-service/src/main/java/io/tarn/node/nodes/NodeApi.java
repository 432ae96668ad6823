package io.tarn.node.nodes;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.api.v1.NodeServiceGrpc;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class NodeApi implements BindableService {
    private final Endpoints endpoints;
    private final NodeQueries queries;
    private final NodeLists lists;
    private final CommentNodes comments;

    NodeApi(Endpoints endpoints, NodeQueries queries, NodeLists lists, CommentNodes comments) {
        this.lists = lists;
        this.comments = comments;
        this.endpoints = endpoints;
        this.queries = queries;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(NodeServiceGrpc.getServiceDescriptor())
                .unary(NodeServiceGrpc.getListNodesMethod(), lists::list)
                .unary(NodeServiceGrpc.getSearchNodesMethod(), lists::search)
                .unary(NodeServiceGrpc.getListConditionCountsMethod(), lists::count)
                .unary(NodeServiceGrpc.getCommentNodesMethod(), comments::comment)
                .unary(NodeServiceGrpc.getGetNodeMethod(), queries::get)
                .build();
    }
}
