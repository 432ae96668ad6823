package io.tarn.cli.nodes;

import io.grpc.StatusRuntimeException;
import io.tarn.api.v1.ListReadingsRequest;
import io.tarn.api.v1.ListReadingsResponse;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeReading;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.UsageServiceGrpc;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Api;
import io.tarn.cli.options.Converters;
import io.tarn.cli.output.FullScreen;
import io.tarn.cli.output.Listing;
import io.tarn.contracts.Refusal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "top",
        description = {
            "Show live what each node has free, and what is really used. Ctrl-C ends it.",
            "It prints once if its output is not a terminal."
        },
        footer = {"%nExamples:", "  tarn top --sort accelerators", "  tarn top --view devices --name gpu-1"})
public final class TopCommand implements Runnable {
    /** Refusals that waiting does not mend. */
    private static final List<Reason> FINAL =
            List.of(Reason.NOT_FOUND, Reason.PERMISSION_DENIED, Reason.INVALID_ARGUMENT);

    private final Session session;

    @Mixin
    private final NodeScope scope = new NodeScope();

    @Mixin
    private final NodeQuery query = new NodeQuery();

    @Option(
            names = "--view",
            paramLabel = "VIEW",
            converter = Views.class,
            description = "nodes (the default), or those nodes' devices or jobs.")
    private TopView view = TopView.NODES;

    @Option(
            names = "--interval",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "How often to look (default 5s).")
    private Duration interval = Duration.ofSeconds(5);

    @Option(names = "--once", description = "Print once, and end.")
    private boolean once;

    @Mixin
    private final Listing listing = new Listing();

    public TopCommand(Session session) {
        this.session = session;
    }

    static final class Views extends Converters.Choice<TopView> {
        Views() {
            super(TopView.class);
        }
    }

    @Override
    public void run() {
        Shell shell = session.shell();
        List<TopView.Row> rows = look();
        if (listing.isJson()) {
            ListReadingsResponse.Builder readings = ListReadingsResponse.newBuilder();
            rows.forEach(row -> row.measured().ifPresent(readings::addReadings));
            listing.print(shell, readings.build(), List.of());
        } else if (once || !shell.screen().showsResults()) {
            List<String> lines = lines(rows);
            lines.forEach(lines.size() > 1 ? shell::print : shell::tell);
        } else {
            try (FullScreen screen = FullScreen.open(shell)) {
                follow(screen, rows);
            }
        }
    }

    /** While the installation does not answer, the last table stays, under a line that says so. */
    private void follow(FullScreen screen, List<TopView.Row> first) {
        List<String> lines = lines(first);
        String looked = now();
        String trouble = "";
        while (screen.show(
                trouble.isEmpty() ? looked + "   Ctrl-C ends" : "As of " + looked + ". Trying again: " + trouble,
                lines)) {
            session.shell().sleep(interval);
            try {
                lines = lines(look());
                looked = now();
                trouble = "";
            } catch (StatusRuntimeException | Refusal | Failure e) {
                if (FINAL.stream().anyMatch(reason -> Api.isRefusal(e, reason))) {
                    throw e;
                }
                trouble = Failure.of(e).getMessage();
            }
        }
    }

    private List<TopView.Row> look() {
        List<Node> nodes = query.find(session, scope, listing.limit()).getNodesList();
        Map<List<String>, NodeReading> readings = new HashMap<>();
        nodes.stream()
                .map(node -> ListReadingsRequest.newBuilder()
                        .setProject(node.getProject())
                        .setPool(node.getPool())
                        .build())
                .distinct()
                .flatMap(this::readings)
                .forEach(reading ->
                        readings.put(List.of(reading.getProject(), reading.getPool(), reading.getNode()), reading));
        return nodes.stream()
                .map(node -> new TopView.Row(
                        node,
                        Optional.ofNullable(readings.get(List.of(node.getProject(), node.getPool(), node.getName())))))
                .toList();
    }

    private Stream<NodeReading> readings(ListReadingsRequest pool) {
        return session.api().list(UsageServiceGrpc.getListReadingsMethod(), pool).getReadingsList().stream();
    }

    private List<String> lines(List<TopView.Row> rows) {
        List<String> table = view.lines(rows, scope.everywhere());
        return table.size() > 1 ? table : List.of("No " + view.name().toLowerCase(Locale.ROOT) + " found.");
    }

    private String now() {
        return session.shell().clock().instant().truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
