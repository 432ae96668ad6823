package io.tarn.cli.machines;

import io.tarn.api.v1.CreateJoinTokenRequest;
import io.tarn.api.v1.JoinToken;
import io.tarn.api.v1.MachineServiceGrpc;
import io.tarn.cli.api.Api;
import io.tarn.cli.options.Converters;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a new join token is good for. */
final class JoinOptions {
    @Option(
            names = "--ttl",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "How long it is good for (default 1h, at most 30d).")
    private @Nullable Duration ttl;

    @Option(names = "--approve", description = "Its machines need no approval.")
    private boolean approve;

    @Option(
            names = "--flavor",
            paramLabel = "FLAVOR",
            description = "The flavor that its machines get, whatever they ask for.")
    private String flavor = "";

    @Option(
            names = "--machine",
            paramLabel = "MACHINE",
            description = "Good once, to come back as this machine, as after a revocation.")
    private String machine = "";

    JoinToken create(Api api) {
        CreateJoinTokenRequest.Builder request = CreateJoinTokenRequest.newBuilder()
                .setApprove(approve)
                .setFlavor(flavor)
                .setMachine(machine);
        if (ttl != null) {
            request.getTtlBuilder().setSeconds(ttl.toSeconds());
        }
        return api.change(MachineServiceGrpc.getCreateJoinTokenMethod(), request.build());
    }
}
