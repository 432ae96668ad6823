package io.tarn.cli.usage;

import io.tarn.api.v1.GetIdleReportRequest;
import io.tarn.api.v1.GetIdleReportRequest.GroupBy;
import io.tarn.api.v1.IdleReport;
import io.tarn.api.v1.SizingServiceGrpc;
import io.tarn.cli.Session;
import io.tarn.cli.options.Converters;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Output;
import io.tarn.cli.output.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options and the work of {@code tarn pool idle}. */
public final class IdleHours {
    @Mixin
    private final Span span = new Span();

    @Option(
            names = "--group-by",
            paramLabel = "WHAT",
            converter = Groups.class,
            description = "A row for each job (the default), name or user.")
    private GroupBy groupBy = GroupBy.JOB;

    @Option(
            names = "--limit",
            paramLabel = "N",
            converter = Converters.Positive.class,
            description = "How many rows (default 20, at most 1000).")
    private int limit;

    @Mixin
    private final Output output = new Output();

    static final class Groups extends Converters.Choice<GroupBy> {
        Groups() {
            super(GroupBy.class);
        }
    }

    public void print(Session session, Supplier<String> pool) {
        GetIdleReportRequest.Builder request =
                GetIdleReportRequest.newBuilder().setGroupBy(groupBy).setLimit(limit);
        span.start(session.shell().clock()).ifPresent(request::setStartTime);
        span.end().ifPresent(request::setEndTime);
        request.setProject(session.project()).setPool(pool.get());
        IdleReport report = session.api().read(SizingServiceGrpc.getGetIdleReportMethod(), request.build());
        String when = "from " + Cells.time(report.getStartTime()) + " to " + Cells.time(report.getEndTime());
        if (report.getRowsCount() == 0 && !output.isJson()) {
            session.shell().tell("No job held a GPU in pool " + request.getPool() + " " + when + ".");
            return;
        }
        IdleReport.Row total = report.getTotal();
        List<String> lines = new ArrayList<>(table().lines(report.getRowsList()));
        lines.add("");
        lines.add("Pool " + request.getPool() + " " + when + ": " + Measure.HOURS.show(total.getIdleHours()) + " of "
                + Measure.HOURS.show(total.getHeldHours()) + " held GPU hours were idle"
                + (total.hasCost() ? ", worth " + Cells.money(total.getCost()) + "." : ". Its nodes have no price."));
        output.print(session.shell(), report, lines);
    }

    private Table<IdleReport.Row> table() {
        Table<IdleReport.Row> table = new Table<>();
        if (groupBy == GroupBy.JOB) {
            table.column("JOB", IdleReport.Row::getJob);
        }
        if (groupBy != GroupBy.USER) {
            table.column("NAME", row -> Cells.shortened(row.getName(), 40));
        }
        return table.column("USER", IdleReport.Row::getUser)
                .column("HELD-HOURS", row -> Measure.HOURS.show(row.getHeldHours()))
                .column("IDLE-HOURS", row -> Measure.HOURS.show(row.getIdleHours()))
                .column("UNMEASURED-HOURS", row -> Measure.HOURS.show(row.getUnmeasuredHours()))
                .column("IDLE-COST", row -> Cells.money(row.getCost()));
    }
}
