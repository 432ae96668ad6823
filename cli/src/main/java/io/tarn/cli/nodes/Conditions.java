package io.tarn.cli.nodes;

import io.tarn.api.v1.ConditionCounts;
import io.tarn.api.v1.GetPoolRequest;
import io.tarn.api.v1.ListConditionCountsRequest;
import io.tarn.api.v1.ListConditionCountsResponse;
import io.tarn.api.v1.NodeServiceGrpc;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.cli.Session;
import io.tarn.cli.Shell;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Table;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The work of {@code tarn node conditions}. */
final class Conditions {
    /** Red, purple, green, orange and yellow, as a terminal's escape sequences name them. */
    private static final List<String> COLOURS = List.of("31", "35", "32", "38;5;208", "33");

    /** A line's last six cells: the five conditions, and the total. */
    private static final Pattern COUNTS = Pattern.compile("(\\S+) +".repeat(COLOURS.size()) + "\\S+$");

    private Conditions() {}

    static void print(Session session, NodeScope scope, Listing listing) {
        Shell shell = session.shell();
        ListConditionCountsRequest request = ListConditionCountsRequest.newBuilder()
                .addAllProjects(scope.projectFilter(session))
                .addAllPools(scope.poolFilter())
                .build();
        ListConditionCountsResponse reply =
                session.api().list(NodeServiceGrpc.getListConditionCountsMethod(), request, listing.limit());
        List<ConditionCounts> pools = reply.getConditionCountsList();
        if (pools.isEmpty() && !scope.everywhere()) {
            requireFound(session, scope);
        }
        Table<ConditionCounts> table = table(scope.everywhere());
        if (listing.isJson()
                || pools.isEmpty()
                || shell.variable("NO_COLOR").isPresent()
                || !shell.screen().showsResults()) {
            listing.print(shell, reply, "nodes", pools, table);
        } else {
            table.lines(pools).forEach(line -> shell.out().println(coloured(line)));
        }
    }

    /** The counts leave out a project or a pool that does not exist, which would make a mistyped name look healthy. */
    private static void requireFound(Session session, NodeScope scope) {
        scope.pools().all(session).stream()
                .findFirst()
                .ifPresent(pool -> session.api()
                        .read(
                                PoolServiceGrpc.getGetPoolMethod(),
                                GetPoolRequest.newBuilder()
                                        .setProject(session.project())
                                        .setPool(pool)
                                        .build()));
    }

    private static Table<ConditionCounts> table(boolean withProjects) {
        Table<ConditionCounts> table = new Table<>();
        if (withProjects) {
            table.column("PROJECT", ConditionCounts::getProject);
        }
        return table.column("POOL", ConditionCounts::getPool)
                .column("ATTENTION", ConditionCounts::getAttention)
                .column("UNAVAILABLE", ConditionCounts::getUnavailable)
                .column("IN-USE", ConditionCounts::getInUse)
                .column("IDLE", ConditionCounts::getIdle)
                .column("AVAILABLE", ConditionCounts::getFree)
                .column(
                        "TOTAL",
                        pool -> pool.getAttention()
                                + pool.getUnavailable()
                                + pool.getInUse()
                                + pool.getIdle()
                                + pool.getFree());
    }

    /** Colours the headings, and the counts that are not 0, once the columns have been aligned. */
    private static String coloured(String line) {
        StringBuilder painted = new StringBuilder(line);
        Matcher cells = COUNTS.matcher(line);
        if (cells.find()) {
            for (int cell = COLOURS.size(); cell > 0; cell--) {
                if (!cells.group(cell).equals("0")) {
                    painted.insert(cells.end(cell), "\033[0m")
                            .insert(cells.start(cell), "\033[" + COLOURS.get(cell - 1) + "m");
                }
            }
        }
        return painted.toString();
    }
}
