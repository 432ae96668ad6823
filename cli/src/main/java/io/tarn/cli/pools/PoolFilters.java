package io.tarn.cli.pools;

import io.tarn.api.v1.JobType;
import io.tarn.api.v1.ListPoolsRequest;
import io.tarn.api.v1.Pool;
import io.tarn.cli.options.Converters;
import io.tarn.cli.options.JobTypeChoice;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options of {@code tarn pool list}. */
final class PoolFilters {
    @Option(
            names = "--job-type",
            paramLabel = "TYPE",
            split = ",",
            converter = JobTypeChoice.class,
            description = "Only pools that take training, inference or notebook jobs.")
    private List<JobType> jobTypes = new ArrayList<>();

    @Option(
            names = "--state",
            paramLabel = "STATE",
            split = ",",
            converter = States.class,
            description = "Only pools in one of these states.")
    private List<Pool.State> states = new ArrayList<>();

    @Option(names = "--name", paramLabel = "TEXT", description = "Only pools whose names contain this.")
    private String name = "";

    @Option(names = "--id", paramLabel = "ID", description = "Only the pool with this id.")
    private String id = "";

    @Option(names = "--order", paramLabel = "ID", description = "Only the pool that this order was for.")
    private String order = "";

    @Option(
            names = "--tag",
            paramLabel = "KEY[=VALUE]",
            description = "Only pools with this tag. Repeat it for several.")
    private List<String> tags = new ArrayList<>();

    @Option(names = "--network", paramLabel = "NETWORK", description = "Only pools on this network.")
    private String network = "";

    static final class States extends Converters.Choice<Pool.State> {
        States() {
            super(Pool.State.class);
        }
    }

    ListPoolsRequest request(String project) {
        return ListPoolsRequest.newBuilder()
                .setProject(project)
                .addAllJobType(jobTypes)
                .addAllState(states)
                .setName(name)
                .setId(id)
                .setOrderId(order)
                .addAllTag(tags)
                .setNetwork(network)
                .build();
    }
}
