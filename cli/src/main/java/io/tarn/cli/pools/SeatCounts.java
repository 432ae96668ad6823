package io.tarn.cli.pools;

import static java.util.Objects.requireNonNullElse;

import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolResource;
import io.tarn.cli.Failure;
import io.tarn.cli.options.Converters;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how many seats of each flavor a pool has. */
final class SeatCounts {
    @Option(
            names = "--flavor",
            paramLabel = "FLAVOR[=N]",
            description = "A flavor and its number of seats. Repeat it for several flavors.")
    private List<String> flavors = new ArrayList<>();

    @Option(
            names = "--count",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "The number of seats, for a flavor given without one.")
    private @Nullable Integer count;

    @Option(
            names = "--container-engine",
            paramLabel = "GIB",
            converter = Converters.Positive.class,
            description = "The container engine size for these flavors: 50 (the default) to 500.")
    private int engineGib;

    List<PoolResource> forNewPool() {
        if (flavors.isEmpty()) {
            throw Failure.usage("Give --flavor. 'tarn flavor list' shows them.");
        }
        return resources(flavors, requireNonNullElse(count, 1));
    }

    /** With no flavor named, the count is that of the pool's only flavor. */
    List<PoolResource> forResize(Supplier<Pool> pool) {
        if (!flavors.isEmpty()) {
            return resources(flavors, count);
        }
        if (count == null) {
            throw Failure.usage("Give --count, or --flavor FLAVOR=N.");
        }
        List<PoolResource> present = pool.get().getResourcesList();
        if (present.size() != 1) {
            throw Failure.usage("The pool has " + present.size() + " flavors. Name one with --flavor.");
        }
        return resources(List.of(present.get(0).getFlavor()), count);
    }

    private List<PoolResource> resources(List<String> flavors, @Nullable Integer count) {
        List<PoolResource> resources = new ArrayList<>();
        for (String flavor : flavors) {
            String[] parts = flavor.split("=", 2);
            String seats = parts.length == 2 ? parts[1] : Objects.toString(count, "");
            if (!seats.matches("\\d{1,9}")) {
                throw Failure.usage("--flavor " + flavor + " needs a whole number of seats, as in " + parts[0] + "=2.");
            }
            resources.add(PoolResource.newBuilder()
                    .setFlavor(parts[0])
                    .setCount(Integer.parseInt(seats))
                    .setContainerEngineGib(engineGib)
                    .build());
        }
        return resources;
    }
}
