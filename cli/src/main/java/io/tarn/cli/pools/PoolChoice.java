package io.tarn.cli.pools;

import io.tarn.api.v1.ListPoolsRequest;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.api.Refusals;
import io.tarn.cli.output.Cells;
import io.tarn.contracts.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --pool} option, which may be left out where that is unambiguous. */
public final class PoolChoice {
    @Option(
            names = "--pool",
            paramLabel = "POOL",
            description = "The pool. Needed only where there is more than one that could be meant.")
    private @Nullable String pool;

    public Optional<String> named() {
        return Optional.ofNullable(pool);
    }

    /** The pool named, or else every pool of the project. */
    public List<String> all(Session session) {
        return pool != null ? List.of(pool) : names(session);
    }

    /** The pool named, or else the project's only one. */
    public String one(Session session) {
        return pool != null ? pool : only(session, "with --pool");
    }

    /** Asks each pool in turn for something, until one has it. */
    public <T> T find(Session session, String kind, String name, Function<String, T> lookUp) {
        if (pool != null) {
            return lookUp.apply(pool);
        }
        for (String candidate : names(session)) {
            Optional<T> found = Refusals.unless(Reason.NOT_FOUND, () -> lookUp.apply(candidate));
            if (found.isPresent()) {
                return found.get();
            }
        }
        throw new Refusal(
                Reason.NOT_FOUND,
                "There is no " + kind + " " + Refusal.quote(name) + " in project " + session.project() + ".");
    }

    static String only(Session session, String how) {
        List<String> names = names(session);
        if (names.isEmpty()) {
            throw new Failure("Project " + session.project() + " has no pool. Create one with 'tarn pool create'.");
        }
        if (names.size() > 1) {
            throw Failure.usage("Project " + session.project() + " has several pools. Name one " + how + ": "
                    + Cells.shortened(String.join(", ", names), 200) + ".");
        }
        return names.get(0);
    }

    private static List<String> names(Session session) {
        ListPoolsRequest request =
                ListPoolsRequest.newBuilder().setProject(session.project()).build();
        return session.api().list(PoolServiceGrpc.getListPoolsMethod(), request).getPoolsList().stream()
                .map(Pool::getName)
                .toList();
    }
}
