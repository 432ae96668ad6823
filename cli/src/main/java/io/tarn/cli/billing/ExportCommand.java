package io.tarn.cli.billing;

import io.tarn.api.v1.CostServiceGrpc;
import io.tarn.api.v1.CsvPiece;
import io.tarn.api.v1.ExportAllCostsRequest;
import io.tarn.api.v1.ExportCostsRequest;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Iterator;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "export",
        description = "Print the charges as CSV in FinOps FOCUS 1.2.",
        footer = {"%nExample:", "  tarn billing export --month 2027-01 --file january.csv"})
public final class ExportCommand implements Callable<Integer> {
    private final Session session;

    @Mixin
    private final MonthRange months = new MonthRange();

    @Option(
            names = "--all-projects",
            order = 20,
            description = "Every project's. For a platform-admin or billing-reader.")
    private boolean allProjects;

    @Option(
            names = "--file",
            paramLabel = "FILE",
            order = 21,
            description = "Write this file instead, which only you can read. It is replaced once the export is whole.")
    private @Nullable Path file;

    public ExportCommand(Session session) {
        this.session = session;
    }

    @Override
    public Integer call() throws IOException {
        if (file == null) {
            download(session.shell().out());
        } else {
            save(session.shell().folder().resolve(file));
        }
        return 0;
    }

    private void save(Path named) throws IOException {
        if (Files.exists(named) && !Files.isRegularFile(named)) {
            throw Failure.usage("--file must name an ordinary file, and " + named + " is not one.");
        }
        Path target = Files.exists(named) ? named.toRealPath() : named;
        Path folder = Objects.requireNonNull(target.getParent());
        if (!Files.isDirectory(folder)) {
            throw new Failure("There is no folder " + folder + ".");
        }
        Path partial = Files.createTempFile(folder, ".tarn-export-", ".part");
        partial.toFile().deleteOnExit();
        try {
            try (OutputStream out = Files.newOutputStream(partial)) {
                download(out);
            }
            Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
        session.shell().tell("Wrote " + named + ".");
    }

    private void download(OutputStream out) {
        Consumer<Iterator<CsvPiece>> copy = pieces -> pieces.forEachRemaining(piece -> {
            try {
                piece.getData().writeTo(out);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            session.shell().requireReader();
        });
        if (allProjects) {
            ExportAllCostsRequest request = ExportAllCostsRequest.newBuilder()
                    .setFromMonth(months.first())
                    .setToMonth(months.last())
                    .build();
            session.api().download(CostServiceGrpc.getExportAllCostsMethod(), request, copy);
        } else {
            ExportCostsRequest request = ExportCostsRequest.newBuilder()
                    .setFromMonth(months.first())
                    .setToMonth(months.last())
                    .setProject(session.project())
                    .build();
            session.api().download(CostServiceGrpc.getExportCostsMethod(), request, copy);
        }
    }
}
