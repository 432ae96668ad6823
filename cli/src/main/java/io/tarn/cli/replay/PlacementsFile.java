package io.tarn.cli.replay;

import static java.util.stream.Collectors.joining;

import io.tarn.scheduler.model.Slot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** Where a fill put each job: {@code name,node,gpus}. */
final class PlacementsFile {
    /** A sign before a plain word, as in "-1" or "+tmp", can call nothing. */
    private static final Pattern FORMULA = Pattern.compile("=|[-+@](?![\\p{L}\\p{N}_.+-]*$)");

    private PlacementsFile() {}

    static void write(Path file, Fill fill) throws IOException {
        CSVFormat format = CSVFormat.DEFAULT
                .builder()
                .setRecordSeparator('\n')
                .setHeader("name", "node", "gpus")
                .get();
        try (CSVPrinter printer = new CSVPrinter(Files.newBufferedWriter(file), format)) {
            for (Fill.Outcome outcome : fill.outcomes()) {
                printer.printRecord(
                        harmless(outcome.job().name()),
                        harmless(outcome.slot().map(Slot::nodeName).orElse("")),
                        outcome.slot().map(Slot::devices).orElse(List.of()).stream()
                                .map(device -> Integer.toString(device.index()))
                                .collect(joining("|")));
            }
        }
    }

    /** A name that a spreadsheet would run as a formula gets an apostrophe before it. */
    private static String harmless(String name) {
        return FORMULA.matcher(name).lookingAt() ? "'" + name : name;
    }
}
