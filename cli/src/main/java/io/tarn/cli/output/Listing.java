package io.tarn.cli.output;

import com.google.protobuf.Message;
import io.tarn.cli.Shell;
import io.tarn.cli.options.Converters;
import java.util.List;
import picocli.CommandLine.Option;

/** The options of every command that lists. */
public final class Listing extends Output {
    @Option(
            names = "--limit",
            paramLabel = "N",
            order = 98,
            converter = Converters.Positive.class,
            description = "List only the first N.")
    private int limit = Integer.MAX_VALUE;

    public int limit() {
        return limit;
    }

    /** The plural names the items, for saying that there are none. */
    public <T> void print(Shell shell, Message reply, String plural, List<T> items, Table<T> table) {
        if (isJson()) {
            print(shell, reply, List.of());
        } else if (items.isEmpty()) {
            shell.tell("No " + plural + " found.");
        } else {
            print(shell, reply, table.lines(items));
        }
    }
}
