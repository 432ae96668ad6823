package io.tarn.cli.pools;

import io.tarn.api.v1.CreatePoolRequest;
import io.tarn.api.v1.JobType;
import io.tarn.api.v1.Pool;
import io.tarn.cli.options.Converters;
import io.tarn.cli.options.JobTypeChoice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The options that describe a new pool, apart from its seats and how they are paid for. */
final class NewPool {
    @Option(
            names = "--placement",
            paramLabel = "HOW",
            converter = Placements.class,
            description = "pack (the default) fills one node before the next; spread takes the idlest.")
    private Pool.Placement placement = Pool.Placement.PLACEMENT_UNSPECIFIED;

    @Option(
            names = "--job-type",
            paramLabel = "TYPE",
            split = ",",
            converter = JobTypeChoice.class,
            description = "The jobs that it takes: training, inference or notebook. By default all.")
    private List<JobType> jobTypes = new ArrayList<>();

    @Option(
            names = "--network",
            paramLabel = "NETWORK",
            description = "Take only machines with an address in this network.")
    private String network = "";

    @Option(names = "--tag", paramLabel = "KEY=VALUE", description = "A tag. Repeat it for several.")
    private Map<String, String> tags = new HashMap<>();

    static final class Placements extends Converters.Choice<Pool.Placement> {
        Placements() {
            super(Pool.Placement.class);
        }
    }

    CreatePoolRequest.Builder request() {
        return CreatePoolRequest.newBuilder()
                .setPlacement(placement)
                .addAllJobTypes(jobTypes)
                .setNetwork(network)
                .putAllTags(tags);
    }
}
