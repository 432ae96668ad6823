package io.tarn.cli.output;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import io.tarn.cli.Shell;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The {@code -o} option: words for people, or the REST reply. */
public class Output {
    enum Format {
        TABLE,
        JSON
    }

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            order = 99,
            description = "table (the default), or json for the REST reply.")
    private Format format = Format.TABLE;

    public boolean isJson() {
        return format == Format.JSON;
    }

    public void print(Shell shell, Message reply, String line) {
        print(shell, reply, List.of(line));
    }

    public void print(Shell shell, Message reply, Details details) {
        print(shell, reply, details.lines());
    }

    public void print(Shell shell, Message reply, List<String> lines) {
        Stream<String> shown = isJson() ? json(reply, printer()).lines() : lines.stream();
        shell.out().print(shown.map(line -> Text.harmless(line) + "\n").collect(joining()));
    }

    /** For streams, which print an object a line. */
    public static String jsonLine(Message message) {
        return json(message, printer().omittingInsignificantWhitespace());
    }

    /** With only the fields that are set, as a person would write it. */
    public static void printRequest(Shell shell, Message request) {
        json(request, JsonFormat.printer().sortingMapKeys()).lines().forEach(shell::print);
    }

    private static JsonFormat.Printer printer() {
        return JsonFormat.printer().alwaysPrintFieldsWithNoPresence();
    }

    private static String json(Message message, JsonFormat.Printer printer) {
        try {
            return printer.print(message);
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
    }
}
