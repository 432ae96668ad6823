package io.tarn.examples.partner;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.rpc.ErrorInfo;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.StatusRuntimeException;
import io.grpc.TlsChannelCredentials;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.MetadataUtils;
import io.tarn.api.v1.CreatePoolRequest;
import io.tarn.api.v1.DeletePoolRequest;
import io.tarn.api.v1.GetJobRequest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.Money;
import io.tarn.api.v1.PoolResource;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.QuotePoolRequest;
import io.tarn.api.v1.ReadJobLogRequest;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.examples.ServiceAccount;
import java.net.URI;
import java.util.List;
import java.util.UUID;

/** Rents a node, runs a command on it and gives it back, on the generated gRPC stubs. Needs the role operator. */
public final class PartnerClient {
    private final ServiceAccount account;
    private final Channel channel;
    private final String project;
    private final String pool = "partner-" + UUID.randomUUID().toString().substring(0, 8);

    private PartnerClient(ServiceAccount account, Channel channel, String project) {
        this.account = account;
        this.channel = channel;
        this.project = project;
    }

    public static void main(String[] arguments) throws InvalidProtocolBufferException {
        if (arguments.length < 3) {
            System.err.println("Arguments: PROJECT FLAVOR COMMAND...");
            System.exit(2);
        }
        try {
            Job job = run(arguments[0], arguments[1], List.of(arguments).subList(2, arguments.length));
            System.err.println(("Job " + job.getId() + " " + job.getState() + ". " + job.getMessage()).strip());
            System.exit(job.getState() == Job.State.SUCCEEDED ? 0 : 1);
        } catch (StatusRuntimeException e) {
            System.err.println(reasonOf(e) + ": " + e.getStatus().getDescription());
            System.exit(1);
        } catch (IllegalStateException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    private static Job run(String project, String flavor, List<String> command) {
        ServiceAccount account = new ServiceAccount();
        ManagedChannel channel = connect(account.address());
        try {
            PartnerClient client = new PartnerClient(account, channel, project);
            client.rent(flavor);
            try {
                return client.runJob(command);
            } finally {
                client.giveBack();
            }
        } finally {
            channel.shutdownNow();
        }
    }

    private void rent(String flavor) {
        CreatePoolRequest creation = CreatePoolRequest.newBuilder()
                .setProject(project)
                .setName(pool)
                .addResources(PoolResource.newBuilder().setFlavor(flavor).setCount(1))
                .build();
        Money hourly = PoolServiceGrpc.newBlockingStub(signed())
                .quotePool(QuotePoolRequest.newBuilder()
                        .setProject(project)
                        .setCreate(creation)
                        .build())
                .getHourly();
        PoolServiceGrpc.newBlockingStub(signed()).createPool(creation);
        System.err.printf("Rented pool %s at %s %s an hour.%n", pool, hourly.getAmount(), hourly.getCurrency());
    }

    /** The job waits in the queue until the pool has its node, and its log ends when it does. */
    private Job runJob(List<String> command) {
        String job = JobServiceGrpc.newBlockingStub(signed())
                .submitJob(SubmitJobRequest.newBuilder()
                        .setProject(project)
                        .setPool(pool)
                        .addAllCommand(command)
                        .build())
                .getId();
        ReadJobLogRequest.Builder log = ReadJobLogRequest.newBuilder()
                .setProject(project)
                .setPool(pool)
                .setJob(job)
                .setFollow(true);
        while (!followToEnd(log)) {
            System.err.println("The token expired; resuming with a new one.");
        }
        return JobServiceGrpc.newBlockingStub(signed())
                .getJob(GetJobRequest.newBuilder()
                        .setProject(project)
                        .setPool(pool)
                        .setJob(job)
                        .build());
    }

    /** False if the stream outlived its token. The request then holds the cursor to resume from. */
    private boolean followToEnd(ReadJobLogRequest.Builder log) {
        String token = account.authorization();
        try {
            JobServiceGrpc.newBlockingStub(signed()).readJobLog(log.build()).forEachRemaining(piece -> {
                System.out.writeBytes(piece.getData().toByteArray());
                System.out.flush();
                log.setCursor(piece.getCursor());
            });
            return true;
        } catch (StatusRuntimeException e) {
            if (e.getStatus().getCode() != io.grpc.Status.Code.UNAUTHENTICATED
                    || token.equals(account.authorization())) {
                throw e;
            }
            return false;
        }
    }

    private void giveBack() {
        PoolServiceGrpc.newBlockingStub(signed())
                .deletePool(DeletePoolRequest.newBuilder()
                        .setProject(project)
                        .setPool(pool)
                        .setForce(true)
                        .build());
    }

    /** For one call. A change that is sent again on the same channel has the same key, and takes effect once. */
    private Channel signed() {
        Metadata headers = new Metadata();
        headers.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), account.authorization());
        headers.put(
                Metadata.Key.of("idempotency-key", Metadata.ASCII_STRING_MARSHALLER),
                UUID.randomUUID().toString());
        return ClientInterceptors.intercept(channel, MetadataUtils.newAttachHeadersInterceptor(headers));
    }

    private static ManagedChannel connect(URI gateway) {
        boolean tls = "https".equals(gateway.getScheme());
        int port = gateway.getPort() >= 0 ? gateway.getPort() : tls ? 443 : 80;
        return Grpc.newChannelBuilderForAddress(
                        gateway.getHost(),
                        port,
                        tls ? TlsChannelCredentials.create() : InsecureChannelCredentials.create())
                .build();
    }

    /** Programs decide by a refusal's reason, such as QUOTA_EXCEEDED, never by its message. */
    private static String reasonOf(StatusRuntimeException failure) throws InvalidProtocolBufferException {
        for (Any detail : StatusProto.fromStatusAndTrailers(failure.getStatus(), failure.getTrailers())
                .getDetailsList()) {
            if (detail.is(ErrorInfo.class)) {
                return detail.unpack(ErrorInfo.class).getReason();
            }
        }
        return failure.getStatus().getCode().name();
    }
}
