package io.tarn.cli.nodes;

import static io.tarn.cli.usage.Measure.BYTES;
import static io.tarn.cli.usage.Measure.CELSIUS;
import static io.tarn.cli.usage.Measure.MILLIS;
import static io.tarn.cli.usage.Measure.PERCENT;
import static io.tarn.cli.usage.Measure.WATTS;
import static java.util.stream.Collectors.joining;

import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.Held;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeReading;
import io.tarn.api.v1.Reading;
import io.tarn.api.v1.RunReading;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Table;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The tables of {@code tarn top}. What was not measured is left empty. */
enum TopView {
    NODES,
    DEVICES,
    JOBS;

    record Row(Node node, Optional<NodeReading> measured) {
        Reading reading() {
            return measured.orElse(NodeReading.getDefaultInstance()).getReading();
        }
    }

    private record Device(Row row, AcceleratorReading is) {}

    private record Run(Row row, RunReading uses, Held holds) {}

    List<String> lines(List<Row> rows, boolean withProjects) {
        return switch (this) {
            case NODES -> nodes(rows, places(rows, withProjects, row -> row));
            case DEVICES -> devices(rows, places(rows, withProjects, Device::row));
            case JOBS -> jobs(rows, places(rows, withProjects, Run::row));
        };
    }

    /** Room is short on a screen, so a pool is named only where there are several. */
    private static <T> Table<T> places(List<Row> rows, boolean withProjects, Function<T, Row> row) {
        Table<T> table =
                new Table<T>().column("NODE", item -> row.apply(item).node().getName());
        if (withProjects) {
            table.column("PROJECT", item -> row.apply(item).node().getProject());
        }
        if (withProjects
                || rows.stream().map(each -> each.node().getPool()).distinct().count() > 1) {
            table.column("POOL", item -> row.apply(item).node().getPool());
        }
        return table;
    }

    private static List<String> nodes(List<Row> rows, Table<Row> table) {
        return table.column("STATE", row -> row.node().getState())
                .column("CPUS-FREE", row -> NodeViews.freeOfTotal(row.node().getCpuMillis()))
                .column(
                        "CPUS-USED",
                        row -> MILLIS.show(
                                row.reading().hasCpuMillis(), row.reading().getCpuMillis()))
                .column("MEMORY-FREE", row -> NodeViews.freeOfTotal(row.node().getMemoryBytes()))
                .column(
                        "MEMORY-USED",
                        row -> bytes(
                                row.reading().hasMemoryUsedBytes(),
                                row.reading().getMemoryUsedBytes()))
                .column("GPUS-FREE", row -> NodeViews.freeOfTotal(row.node().getAcceleratorMillis()))
                .column("GPU-USE", row -> meanUtilization(row.reading()))
                .column("JOBS", row -> row.node().getJobIdsCount())
                .column("NOTES", row -> NodeViews.notes(row.node()))
                .lines(rows);
    }

    private static List<String> devices(List<Row> rows, Table<Device> table) {
        return table.column("INDEX", device -> device.is().getIndex())
                .column("MODEL", device -> device.is().getModel())
                .column(
                        "USE",
                        device -> PERCENT.show(
                                device.is().hasUtilizationPercent(), device.is().getUtilizationPercent()))
                .column(
                        "MEMORY",
                        device -> Cells.outOf(
                                bytes(
                                        device.is().hasMemoryUsedBytes(),
                                        device.is().getMemoryUsedBytes()),
                                bytes(
                                        device.is().hasMemoryTotalBytes(),
                                        device.is().getMemoryTotalBytes())))
                .column(
                        "TEMPERATURE",
                        device -> CELSIUS.show(
                                device.is().hasTemperatureCelsius(), device.is().getTemperatureCelsius()))
                .column(
                        "POWER",
                        device -> WATTS.show(
                                device.is().hasPowerWatts(), device.is().getPowerWatts()))
                .column(
                        "JOBS",
                        device -> device.row().reading().getRunsList().stream()
                                .filter(run -> device.is().getRunIdsList().contains(run.getRunId()))
                                .map(RunReading::getJob)
                                .collect(joining(",")))
                .column("HEALTH", device -> health(device.is()))
                .column("NOTES", device -> NodeViews.notes(device.row().node()))
                .lines(rows.stream()
                        .flatMap(row ->
                                row.reading().getAcceleratorsList().stream().map(device -> new Device(row, device)))
                        .toList());
    }

    private static List<String> jobs(List<Row> rows, Table<Run> table) {
        return table.column("JOB", run -> run.uses().getJob())
                .column("USER", run -> run.uses().getUser())
                .column(
                        "CPUS-USED",
                        run -> Cells.outOf(
                                MILLIS.show(
                                        run.uses().hasCpuMillis(), run.uses().getCpuMillis()),
                                MILLIS.show(
                                        run.holds().getCpuMillis() > 0,
                                        run.holds().getCpuMillis())))
                .column(
                        "MEMORY-USED",
                        run -> Cells.outOf(
                                bytes(run.uses().hasMemoryBytes(), run.uses().getMemoryBytes()),
                                bytes(
                                        run.holds().getMemoryBytes() > 0,
                                        run.holds().getMemoryBytes())))
                .column(
                        "GPUS",
                        run -> MILLIS.show(
                                run.holds().getAcceleratorMillis() > 0,
                                run.holds().getAcceleratorMillis()))
                .column(
                        "GPU-USE",
                        run -> PERCENT.show(
                                run.uses().hasAcceleratorUtilizationPercent(),
                                run.uses().getAcceleratorUtilizationPercent()))
                .column(
                        "GPU-MEMORY",
                        run -> bytes(
                                run.uses().hasAcceleratorMemoryBytes(),
                                run.uses().getAcceleratorMemoryBytes()))
                .column("NOTES", run -> NodeViews.notes(run.row().node()))
                .lines(rows.stream().flatMap(row -> runs(row).stream()).toList());
    }

    private static List<Run> runs(Row row) {
        List<Held> held = row.measured().map(NodeReading::getHeldList).orElse(List.of());
        return IntStream.range(0, row.reading().getRunsCount())
                .mapToObj(i -> new Run(
                        row, row.reading().getRuns(i), i < held.size() ? held.get(i) : Held.getDefaultInstance()))
                .toList();
    }

    private static String meanUtilization(Reading reading) {
        OptionalDouble mean = reading.getAcceleratorsList().stream()
                .filter(AcceleratorReading::hasUtilizationPercent)
                .mapToDouble(AcceleratorReading::getUtilizationPercent)
                .average();
        return PERCENT.show(mean.isPresent(), mean.orElse(0));
    }

    private static String health(AcceleratorReading device) {
        if (!device.hasHealthy()) {
            return "";
        }
        return device.getHealthy() ? "ok" : device.getProblem().isEmpty() ? "faulty" : device.getProblem();
    }

    private static String bytes(boolean known, long bytes) {
        return BYTES.show(known, (double) bytes);
    }
}
