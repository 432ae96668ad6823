package io.tarn.cli.pools;

import io.tarn.api.v1.Event;
import io.tarn.api.v1.EventServiceGrpc;
import io.tarn.api.v1.GetPoolRequest;
import io.tarn.api.v1.ListEventsRequest;
import io.tarn.api.v1.ListEventsResponse;
import io.tarn.api.v1.PoolServiceGrpc;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.WatchEventsRequest;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Api;
import io.tarn.cli.api.Refusals;
import io.tarn.cli.options.Converters;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import io.tarn.cli.output.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** The options and the work of {@code tarn pool events}. */
final class PoolEvents {
    /** A stream's columns cannot be sized by their contents. */
    private static final String WATCH_ROW = "%-20s   %-7s   %-25s   %s";

    @Option(
            names = "--type",
            paramLabel = "TYPE",
            converter = Types.class,
            description = "Only normal, or only warning.")
    private Event.Type type = Event.Type.TYPE_UNSPECIFIED;

    @Option(
            names = "--cause",
            paramLabel = "CAUSE",
            split = ",",
            description = "PoolStatusChange, PoolResourcesStatusChange, PoolTermChange and SelfHealing (the default),"
                    + " NodeStatusChange, OperationStatusChange, JobStatusChange or SchedulingChange.")
    private List<String> causes = new ArrayList<>();

    @Option(
            names = {"-w", "--watch"},
            description = "Print events as they happen, until the pool is gone.")
    private boolean watch;

    @Option(
            names = "--cursor",
            paramLabel = "CURSOR",
            description =
                    "With --watch: start after the event that has this cursor in -o json; 0 is the pool's beginning.")
    private String cursor = "";

    static final class Types extends Converters.Choice<Event.Type> {
        Types() {
            super(Event.Type.class);
        }
    }

    void print(Session session, Supplier<String> pool, Listing listing) {
        if (!watch && !cursor.isEmpty()) {
            throw Failure.usage("--cursor goes with --watch.");
        }
        if (watch && listing.limit() != Integer.MAX_VALUE) {
            throw Failure.usage("--limit does not go with --watch.");
        }
        if (watch) {
            watch(session, pool.get(), listing.isJson());
        } else {
            list(session, pool.get(), listing);
        }
    }

    private void list(Session session, String pool, Listing listing) {
        ListEventsRequest request = ListEventsRequest.newBuilder()
                .setProject(session.project())
                .setPool(pool)
                .setType(type)
                .addAllCause(causes)
                .build();
        ListEventsResponse reply = session.api().list(EventServiceGrpc.getListEventsMethod(), request, listing.limit());
        Table<Event> table = new Table<Event>()
                .column("TIME", event -> Cells.time(event.getTime()))
                .column("TYPE", Event::getType)
                .column("CAUSE", Event::getCause)
                .column("MESSAGE", Event::getMessage);
        listing.print(session.shell(), reply, "events", reply.getEventsList(), table);
    }

    private void watch(Session session, String pool, boolean json) {
        Api api = session.api();
        Shell shell = session.shell();
        GetPoolRequest get = GetPoolRequest.newBuilder()
                .setProject(session.project())
                .setPool(pool)
                .build();
        String id = api.read(PoolServiceGrpc.getGetPoolMethod(), get).getId();
        WatchEventsRequest.Builder request = WatchEventsRequest.newBuilder()
                .setProject(session.project())
                .setPool(pool)
                .setType(type)
                .addAllCause(causes)
                .setCursor(cursor);
        if (!json) {
            shell.print(WATCH_ROW.formatted("TIME", "TYPE", "CAUSE", "MESSAGE"));
        }
        // A service that shuts down may end the stream in good order, though the pool is still there.
        do {
            api.follow(EventServiceGrpc.getWatchEventsMethod(), request::build, reply -> {
                if (reply.hasEvent()) {
                    shell.print(json ? Output.jsonLine(reply.getEvent()) : row(reply.getEvent()));
                    shell.requireReader();
                }
                request.setCursor(reply.getCursor());
            });
            shell.sleep(Duration.ofSeconds(1));
        } while (Refusals.unless(Reason.NOT_FOUND, () -> api.readPatiently(PoolServiceGrpc.getGetPoolMethod(), get))
                .filter(found -> found.getId().equals(id))
                .isPresent());
        shell.tell("Pool " + pool + " is gone.");
    }

    private static String row(Event event) {
        return WATCH_ROW.formatted(Cells.time(event.getTime()), event.getType(), event.getCause(), event.getMessage());
    }
}
