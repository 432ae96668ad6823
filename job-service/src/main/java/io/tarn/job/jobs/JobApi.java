package io.tarn.job.jobs;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.job.logs.LogReader;
import io.tarn.job.uploads.Uploads;
import io.tarn.kit.api.Endpoints;

@GrpcService
final class JobApi implements BindableService {
    private final Endpoints endpoints;
    private final SubmitJobs submitJobs;
    private final JobControls controls;
    private final JobQueries queries;
    private final LogReader logs;
    private final Uploads uploads;

    JobApi(
            Endpoints endpoints,
            SubmitJobs submitJobs,
            JobControls controls,
            JobQueries queries,
            LogReader logs,
            Uploads uploads) {
        this.endpoints = endpoints;
        this.submitJobs = submitJobs;
        this.controls = controls;
        this.queries = queries;
        this.logs = logs;
        this.uploads = uploads;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return endpoints
                .of(JobServiceGrpc.getServiceDescriptor())
                .unary(JobServiceGrpc.getSubmitJobMethod(), submitJobs::submit)
                .unary(JobServiceGrpc.getCancelJobMethod(), controls::cancel)
                .unary(JobServiceGrpc.getHoldJobMethod(), controls::hold)
                .unary(JobServiceGrpc.getReleaseJobMethod(), controls::release)
                .unary(JobServiceGrpc.getExplainJobMethod(), queries::explain)
                .unary(JobServiceGrpc.getGetJobMethod(), queries::get)
                .unary(JobServiceGrpc.getListJobsMethod(), queries::list)
                .serverStream(JobServiceGrpc.getReadJobLogMethod(), logs::read)
                .clientStream(JobServiceGrpc.getUploadFolderMethod(), uploads::receive)
                .build();
    }
}
