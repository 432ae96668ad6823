package io.tarn.cli.nodes;

import io.tarn.cli.Session;
import io.tarn.cli.pools.PoolChoice;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Whose nodes are looked at: one pool's, the project's, or those of every project that the caller can see. */
final class NodeScope {
    @Mixin
    private final PoolChoice pools = new PoolChoice();

    @Option(
            names = {"-A", "--all-projects"},
            description = "Every pool that you can see, in any project.")
    private boolean everywhere;

    boolean everywhere() {
        return everywhere;
    }

    PoolChoice pools() {
        return pools;
    }

    /** As a search takes them: none stands for all. */
    List<String> projectFilter(Session session) {
        return everywhere ? List.of() : List.of(session.project());
    }

    List<String> poolFilter() {
        return pools.named().stream().toList();
    }
}
