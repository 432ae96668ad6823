package io.tarn.cli.demo;

import io.tarn.api.v1.CreatePoolRequest;
import io.tarn.api.v1.JobType;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolResource;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A pool of the demo, and what goes on in it.
 *
 * @param network empty for none
 * @param term empty for pay-per-use
 * @param jobs in the order of their submission
 */
record DemoPool(
        String project,
        String name,
        DemoFlavor flavor,
        int seats,
        String network,
        Optional<DemoTerm> term,
        List<JobType> jobTypes,
        Map<String, String> tags,
        List<DemoJob> jobs) {
    private static final String MARK = "demo";

    static boolean isMarked(Pool pool) {
        return pool.getTagsOrDefault(MARK, "").equals("true");
    }

    CreatePoolRequest request(Instant now) {
        CreatePoolRequest.Builder request = CreatePoolRequest.newBuilder()
                .setProject(project)
                .setName(name)
                .addResources(PoolResource.newBuilder().setFlavor(flavor.name()).setCount(seats))
                .setNetwork(network)
                .addAllJobTypes(jobTypes)
                .putAllTags(tags)
                .putTags(MARK, "true");
        term.ifPresent(prepaid -> request.setBilling(prepaid.billing(now)));
        return request.build();
    }
}
