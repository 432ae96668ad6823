package io.tarn.cli.backup;

import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.Shell;
import io.tarn.cli.local.HomeLock;
import io.tarn.contracts.Quantities;
import io.tarn.local.home.Layout;
import io.tarn.local.home.Settings;
import io.tarn.local.processes.ProcessTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "backup", description = "Write the stopped installation on this machine to one file, secrets included.")
public final class BackupCommand implements Callable<Integer> {
    private final Shell shell;
    private final Layout home;

    @Parameters(paramLabel = "FILE", description = "A new file, such as tarn.tar.gz.")
    String name = "";

    public BackupCommand(Session session) {
        this.shell = session.shell();
        this.home = session.home();
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path file = shell.folder().resolve(name).normalize();
        if (!Files.exists(home.ports())) {
            throw new Failure("There is no installation in " + home.root() + ": check TARN_HOME.");
        }
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new Failure(file + " exists, and a backup overwrites nothing: choose another name.");
        }
        if (file.resolveSibling("").toRealPath().startsWith(home.root().toRealPath())) {
            throw new Failure(
                    "A backup cannot be kept in the home that it is of: choose a place outside " + home.root() + ".");
        }
        HomeLock.holding(home, shell, () -> write(file));
        shell.print("Wrote %s (%s). It holds every password and key of the installation: keep it as you would those."
                .formatted(file, Quantities.describeBytes(Files.size(file))));
        for (String server : Contents.elsewhere(home)) {
            shell.print(server
                    + " is an existing server, and its data is NOT in the file. Back it up before the next 'tarn up'.");
        }
        return 0;
    }

    private void write(Path file) {
        if (new ProcessTable(home).anyLiving()) {
            throw new Failure("Tarn is running, and a backup is taken at rest: run 'tarn down' first.");
        }
        Optional<Path> jobs = Settings.read(home, shell.environment())
                .get("TARN_LOCAL_JOBS_DIR")
                .map(Path::of);
        try {
            BackupWriter.write(
                    new Contents(home, jobs),
                    Manifest.ofThisMachine(shell.clock().instant()),
                    file);
        } catch (IOException e) {
            throw new Failure("No backup was written. " + Failure.of(e).getMessage());
        }
    }
}
