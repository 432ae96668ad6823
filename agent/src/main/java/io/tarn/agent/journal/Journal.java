package io.tarn.agent.journal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import io.tarn.agent.host.Disk;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Every run that a machine has been given: a file named after each, in "active" until node-service has stored its end
 * and in "stored" after that. The name is what keeps a run from starting twice, so one sync of the folder makes a whole
 * batch durable. The lines, {@code name=URL-encoded value}, are only ever appended.
 *
 * <p>One thread writes; any may read.
 */
public final class Journal {
    private static final Pattern RUN_ID = Pattern.compile("[A-Za-z0-9_-]{1,128}");
    private static final Pattern WHOLE_LINE = Pattern.compile("^([a-z]+)=([\\w%+.*-]*)\n", Pattern.MULTILINE);

    private final Path active;
    private final Path stored;
    private final Path logs;

    private Journal(Path folder) {
        this.active = folder.resolve("active");
        this.stored = folder.resolve("stored");
        this.logs = folder.resolve("logs");
    }

    public static Journal open(Path folder) throws IOException {
        Journal journal = new Journal(folder);
        if (!Files.isDirectory(journal.active)) {
            for (Path part : List.of(journal.logs, journal.stored, journal.active)) {
                Disk.createFolders(part, Disk.PRIVATE);
            }
            Disk.sync(folder);
            Disk.sync(folder.resolve(".."));
        }
        return journal;
    }

    /** Whether the text can name a run, and so a file. */
    public static boolean isRunId(String text) {
        return RUN_ID.matcher(text).matches();
    }

    /** The values in an entry's lines. */
    public static Map<String, String> parse(String lines) {
        Map<String, String> values = new HashMap<>();
        Matcher line = WHOLE_LINE.matcher(lines);
        while (line.find()) {
            values.put(line.group(1), URLDecoder.decode(line.group(2), UTF_8));
        }
        return values;
    }

    public Path activeFolder() {
        return active;
    }

    public Path logFolder() {
        return logs;
    }

    /** For what the active runs have used so far. It is no part of their entries, whose last change is their end. */
    public Path usageFile() {
        return active.resolveSibling("usage.json");
    }

    /** Adds to an active entry, making it if need be. A new entry is durable after {@link #sync}. */
    public void write(String runId, Map<String, String> values) throws IOException {
        StringBuilder lines = new StringBuilder();
        values.forEach((name, value) -> lines.append(name + "=" + URLEncoder.encode(value, UTF_8) + "\n"));
        Files.writeString(active.resolve(runId), lines, CREATE, APPEND);
    }

    public void sync() throws IOException {
        Disk.sync(active);
    }

    /** Notes that node-service has the run's end, and with it the log. */
    public void markStored(String runId) throws IOException {
        logs.resolve(runId).toFile().delete();
        if (Files.exists(active.resolve(runId))) {
            Files.move(active.resolve(runId), stored.resolve(runId), StandardCopyOption.ATOMIC_MOVE);
        }
    }

    /** As if the run had never been given to this machine. */
    public void forget(String runId) throws IOException {
        Files.deleteIfExists(active.resolve(runId));
    }

    public boolean isStored(String runId) {
        return Files.exists(stored.resolve(runId));
    }

    public Optional<Entry> find(String runId) throws IOException {
        // In the order in which an entry moves.
        Optional<Entry> entry = read(runId, false);
        return entry.isPresent() ? entry : read(runId, true);
    }

    public List<Entry> active() throws IOException {
        List<Entry> entries = new ArrayList<>();
        for (Path file : Disk.list(active)) {
            read(file.getFileName().toString(), false).ifPresent(entries::add);
        }
        return entries;
    }

    /** Forgets the stored runs that ended before this time. */
    public void prune(Instant before) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(stored)) {
            for (Path file : files) {
                if (Files.getLastModifiedTime(file).toInstant().isBefore(before)) {
                    Files.delete(file);
                }
            }
        }
    }

    private Optional<Entry> read(String runId, boolean isStored) throws IOException {
        if (!isRunId(runId)) {
            return Optional.empty();
        }
        Path file = (isStored ? stored : active).resolve(runId);
        try {
            Map<String, String> values = parse(Files.readString(file, ISO_8859_1));
            return Optional.of(
                    new Entry(runId, values, Files.getLastModifiedTime(file).toInstant(), isStored));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }
}
