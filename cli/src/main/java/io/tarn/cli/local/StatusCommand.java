package io.tarn.cli.local;

import com.google.gson.GsonBuilder;
import io.tarn.cli.Session;
import io.tarn.cli.Shell;
import io.tarn.cli.output.Output;
import io.tarn.cli.output.Table;
import io.tarn.contracts.Quantities;
import io.tarn.local.home.Layout;
import io.tarn.local.processes.Memory;
import io.tarn.local.processes.ProcessId;
import io.tarn.local.processes.ProcessTable;
import io.tarn.local.servers.Postgres;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "status", description = "List the processes of the installation on this machine.")
public final class StatusCommand implements Callable<Integer> {
    private final Shell shell;
    private final Layout home;

    @Mixin
    private Output output = new Output();

    /** The JSON's own shape: a null is left out. */
    record Row(
            String name,
            @Nullable Long pid,
            ProcessTable.Health health,
            @Nullable Integer port,
            @Nullable Long memoryBytes) {}

    public StatusCommand(Session session) {
        this.shell = session.shell();
        this.home = session.home();
    }

    @Override
    public Integer call() {
        List<Row> rows = rows();
        if (output.isJson()) {
            new GsonBuilder()
                    .setPrettyPrinting()
                    .create()
                    .toJson(Map.of("processes", rows))
                    .lines()
                    .forEach(shell::print);
        } else if (rows.isEmpty()) {
            shell.print("Tarn is not running. Start it with 'tarn up'.");
        } else {
            new Table<Row>()
                    .column("NAME", Row::name)
                    .column("PID", row -> Objects.toString(row.pid(), ""))
                    .column("HEALTH", Row::health)
                    .column("PORT", row -> Objects.toString(row.port(), ""))
                    .column(
                            "MEMORY",
                            row -> Optional.ofNullable(row.memoryBytes())
                                    .map(Quantities::describeBytes)
                                    .orElse(""))
                    .lines(rows)
                    .forEach(shell::print);
        }
        return 0;
    }

    private List<Row> rows() {
        List<Row> rows = new ProcessTable(home)
                .entries().stream().map(StatusCommand::row).toList();
        return rows.stream().anyMatch(row -> row.pid() != null) ? rows : List.of();
    }

    private static Row row(ProcessTable.Entry entry) {
        Optional<ProcessId> process = entry.living();
        Optional<Long> memory = process.flatMap(
                entry.name().equals(Postgres.NAME) ? Memory::residentBytesOfTree : Memory::residentBytes);
        return new Row(
                entry.name(),
                process.map(ProcessId::pid).orElse(null),
                entry.health(),
                entry.probe().port() == 0 ? null : entry.probe().port(),
                memory.orElse(null));
    }
}
