package io.tarn.agent.files;

import com.google.protobuf.UnsafeByteOperations;
import io.tarn.agent.journal.Entry;
import io.tarn.agent.journal.Journal;
import io.tarn.agent.keeper.Request;
import io.tarn.agent.keeper.Scripts;
import io.tarn.agent.session.Loop;
import io.tarn.agent.users.UnixUser;
import io.tarn.agent.v1.FilePiece;
import io.tarn.agent.v1.FilePiece.Failure;
import io.tarn.agent.v1.ReadFiles;
import io.tarn.contracts.Refusal;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Streams runs' files out, each transfer from an archive.pl that runs as the job's user. Confined to the agent's loop. */
public final class Transfers implements AutoCloseable {
    private static final int MOST_OPEN = 32;
    private static final int PIECE_BYTES = 256 << 10;
    private static final int MOST_PATH_LENGTH = 4096;

    // From archive.pl.
    private static final int OUTSIDE = 65;
    private static final int NO_SUCH_PATH = 66;
    private static final int NO_FOLDER = 72;
    private static final int SHRINKING = 75;

    private static final String FOLDER_GONE = "The job's folder is not on its machine, or is no longer kept.";

    private final Loop loop;
    private final Scripts scripts;
    private final WorkFolder folders;
    private final Journal journal;
    private final Duration expiry;
    private final ExecutorService readers = Executors.newCachedThreadPool(Loop.daemons("transfer"));
    private final Map<String, Transfer> open = new HashMap<>();

    /** A late request must not open one of these again, from its start. */
    private final Set<String> expired = new HashSet<>();

    private static final class Transfer {
        final Process archiver;
        Runnable cancelExpiry = () -> {};

        Transfer(Process archiver) {
            this.archiver = archiver;
        }
    }

    public Transfers(Loop loop, Scripts scripts, WorkFolder folders, Journal journal, Duration expiry) {
        this.loop = loop;
        this.scripts = scripts;
        this.folders = folders;
        this.journal = journal;
        this.expiry = expiry;
    }

    public void read(ReadFiles request, Consumer<FilePiece> answer) {
        String id = request.getTransferId();
        if (request.getCancel()) {
            end(id);
            return;
        }
        Optional<FilePiece> refusal = open.containsKey(id) ? Optional.empty() : begin(request);
        Transfer transfer = open.get(id);
        if (transfer == null) {
            refusal.ifPresent(answer);
            return;
        }
        transfer.cancelExpiry.run();
        transfer.cancelExpiry = loop.after(expiry, () -> expire(id));
        readers.execute(() -> {
            FilePiece piece = nextPiece(request, transfer.archiver);
            if (piece.getLast() || piece.getFailure() != Failure.FAILURE_UNSPECIFIED) {
                loop.execute(() -> end(id));
            }
            answer.accept(piece);
        });
    }

    /** For a new session, since a piece may have been lost with the last. */
    public void expireAll() {
        List.copyOf(open.keySet()).forEach(this::expire);
    }

    @Override
    public void close() {
        expireAll();
        readers.shutdownNow();
    }

    /** Opens the transfer, or says why not. */
    private Optional<FilePiece> begin(ReadFiles request) {
        EntryName path = EntryName.of(request.getPath());
        if (expired.contains(request.getTransferId())) {
            return Optional.of(failure(request, Failure.UNREADABLE, "The transfer was broken off. Start it again."));
        }
        if (open.size() == MOST_OPEN) {
            return Optional.of(
                    failure(request, Failure.UNREADABLE, "The machine is busy with other transfers. Try again."));
        }
        if (path.leadsOut()
                || request.getPath().contains("\0")
                || request.getPath().length() > MOST_PATH_LENGTH) {
            return Optional.of(noSuchPath(request));
        }
        try {
            // Without its start, an entry may not say whose rights to read with.
            Optional<Entry> entry =
                    journal.find(request.getRunId()).filter(run -> run.start().isPresent());
            if (entry.isEmpty()) {
                return Optional.of(failure(request, Failure.UNREADABLE, FOLDER_GONE));
            }
            open.put(request.getTransferId(), new Transfer(startArchiver(entry.get(), path.steps())));
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(failure(request, Failure.UNREADABLE, "The files cannot be read: " + e.getMessage()));
        }
    }

    private Process startArchiver(Entry run, List<String> steps) throws IOException {
        int last = Math.max(steps.size() - 1, 0);
        Request request = folders.enter(
                        new Request(), run.runId(), run.value(Entry.WORKDIR).orElse(""))
                .as(run.value(Entry.USER).map(UnixUser::parse).orElse(null))
                .with("parent", "./" + String.join("/", steps.subList(0, last)))
                .with("name", steps.isEmpty() ? "." : steps.get(last));
        Process archiver = scripts.start("archive.pl");
        try (OutputStream input = archiver.getOutputStream()) {
            request.writeTo(input);
        }
        return archiver;
    }

    private static FilePiece nextPiece(ReadFiles request, Process archiver) {
        try {
            byte[] data = archiver.getInputStream().readNBytes(PIECE_BYTES);
            boolean last = data.length < PIECE_BYTES;
            return switch (last ? archiver.waitFor() : 0) {
                case 0 ->
                    FilePiece.newBuilder()
                            .setTransferId(request.getTransferId())
                            .setData(UnsafeByteOperations.unsafeWrap(data))
                            .setLast(last)
                            .build();
                case OUTSIDE ->
                    failure(
                            request,
                            Failure.NO_SUCH_PATH,
                            "A link leads " + Refusal.quote(request.getPath()) + " out of the job's folder.");
                case NO_SUCH_PATH -> noSuchPath(request);
                case NO_FOLDER -> failure(request, Failure.UNREADABLE, FOLDER_GONE);
                case SHRINKING ->
                    failure(
                            request,
                            Failure.UNREADABLE,
                            "The job keeps cutting a file short as it is read. Try again.");
                default -> failure(request, Failure.UNREADABLE, "The job's Unix user cannot read all of the files.");
            };
        } catch (IOException | InterruptedException e) {
            return failure(request, Failure.UNREADABLE, "The transfer was broken off. Start it again.");
        }
    }

    private void expire(String id) {
        end(id);
        expired.add(id);
        loop.after(Duration.ofDays(1), () -> expired.remove(id));
    }

    private void end(String id) {
        Transfer transfer = open.remove(id);
        if (transfer != null) {
            transfer.cancelExpiry.run();
            transfer.archiver.destroyForcibly();
        }
    }

    private static FilePiece noSuchPath(ReadFiles request) {
        return failure(
                request, Failure.NO_SUCH_PATH, "The job's folder has no " + Refusal.quote(request.getPath()) + ".");
    }

    private static FilePiece failure(ReadFiles request, Failure failure, String message) {
        return FilePiece.newBuilder()
                .setTransferId(request.getTransferId())
                .setFailure(failure)
                .setMessage(message)
                .build();
    }
}
