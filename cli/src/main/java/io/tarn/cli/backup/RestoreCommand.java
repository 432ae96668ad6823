package io.tarn.cli.backup;

import io.tarn.cli.Session;
import io.tarn.cli.Shell;
import io.tarn.local.home.Layout;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "restore", description = "Fill an empty TARN_HOME from a file that 'tarn backup' wrote.")
public final class RestoreCommand implements Callable<Integer> {
    private final Shell shell;
    private final Layout home;

    @Parameters(paramLabel = "FILE", description = "The backup.")
    String name = "";

    public RestoreCommand(Session session) {
        this.shell = session.shell();
        this.home = session.home();
    }

    @Override
    public Integer call() throws IOException {
        Manifest backup = new Restoration(home)
                .from(
                        shell.folder().resolve(name),
                        Manifest.ofThisMachine(shell.clock().instant()));
        shell.print("Restored %s as it was at %s."
                .formatted(home.root(), backup.time().truncatedTo(ChronoUnit.SECONDS)));
        for (String server : Contents.elsewhere(home)) {
            shell.print(server + " is an existing server, and was NOT restored. Put it back to the same moment first.");
        }
        shell.print("Make sure that the installation it was taken from is stopped for good, then run 'tarn up'.");
        return 0;
    }
}
