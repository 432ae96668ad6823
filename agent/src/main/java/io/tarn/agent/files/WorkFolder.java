package io.tarn.agent.files;

import io.tarn.agent.AgentException;
import io.tarn.agent.host.Disk;
import io.tarn.agent.journal.Entry;
import io.tarn.agent.journal.Journal;
import io.tarn.agent.keeper.Request;
import io.tarn.agent.users.UnixUser;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where one machine's runs work: RUN/work is a run's folder, and RUN/home the home of a job that runs as a user of its
 * own. Nothing is written in RUN once it has been handed to that user. Thread-safe.
 */
public final class WorkFolder {
    private static final int DELETED_AT_ONCE = 200;

    private final Path root;
    private final List<String> sharedPaths;

    public WorkFolder(Path root, List<String> sharedPaths) {
        this.root = root;
        this.sharedPaths = List.copyOf(sharedPaths);
    }

    /** Makes and checks the folder that machines' work folders go in, and returns its real path. */
    public static Path createBase(Path base, boolean singleUser) throws IOException {
        Path real = Disk.createFolders(base, singleUser ? Disk.PRIVATE : Disk.READABLE)
                .toRealPath();
        if (!Files.isWritable(real)) {
            throw new AgentException("The agent cannot write in the work folder " + base + ".");
        }
        if (!singleUser && !Disk.isOpenToAll(real)) {
            throw new AgentException("Jobs run as unprivileged users, who cannot reach the work folder " + base
                    + ". Choose one that, like all its parents, lets others pass (chmod o+x).");
        }
        return real;
    }

    /** For programs that the agent adds to jobs' PATH. Like that of uploads, its name is no run's id. */
    public Path programs() {
        return root.resolve(".bin");
    }

    /** Makes the work folder if need be. Empties and returns the part, closed to jobs, where uploads are unpacked. */
    public Path open() throws IOException {
        Path uploads = Disk.createFolders(root, Disk.READABLE).resolve(".uploads");
        if (!Disk.list(uploads).isEmpty()) {
            Disk.deleteTrees(List.of(uploads));
        }
        return Disk.createFolders(uploads, Disk.PRIVATE);
    }

    /** All that is the run's own, which goes when the run is cleared away. */
    public Path of(String runId) {
        return root.resolve(runId);
    }

    public Path work(String runId) {
        return root.resolve(runId).resolve("work");
    }

    public Path home(String runId) {
        return root.resolve(runId).resolve("home");
    }

    /** Tells a script which folder to enter: the workdir if there is one, and otherwise the run's own. */
    public Request enter(Request request, String runId, String workdir) {
        return workdir.isEmpty()
                ? request.with("folder", work(runId))
                : request.with("workdir", workdir).withAll("shared", sharedPaths);
    }

    /** Makes a run's folders. An unpacked upload becomes the one that it works in. */
    public void create(String runId, @Nullable UnixUser user, @Nullable Path upload) throws IOException {
        Path run = Files.createDirectory(root.resolve(runId));
        Disk.setMode(run, Disk.PRIVATE);
        Path work = upload == null
                ? Files.createDirectory(run.resolve("work"))
                : Files.move(upload, run.resolve("work"), StandardCopyOption.ATOMIC_MOVE);
        Disk.setMode(work, Disk.READABLE);
        if (user != null) {
            user.own(work);
            user.own(Files.createDirectory(home(runId)));
            user.own(run);
        }
    }

    /** Deletes the folders of the runs that match, and those of runs that the journal has forgotten. */
    public void deleteIf(Journal journal, Predicate<Entry> matches) throws IOException {
        List<Path> batch = new ArrayList<>();
        IOException failure = null;
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(root, "[!.]*")) {
            for (var each = folders.iterator(); each.hasNext(); ) {
                Path folder = each.next();
                Optional<Entry> entry = journal.find(folder.getFileName().toString());
                if (entry.isEmpty() || matches.test(entry.get())) {
                    batch.add(folder);
                }
                if (batch.size() == DELETED_AT_ONCE || !each.hasNext()) {
                    try {
                        Disk.deleteTrees(batch);
                    } catch (IOException e) {
                        failure = e;
                    }
                    batch.clear();
                }
            }
        }
        if (failure != null) {
            throw failure;
        }
    }
}
