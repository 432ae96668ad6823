package io.tarn.agent.files;

import io.grpc.StatusException;
import io.grpc.stub.BlockingClientCall;
import io.tarn.agent.host.Disk;
import io.tarn.agent.session.Gateway;
import io.tarn.agent.session.Loop;
import io.tarn.agent.users.UnixUser;
import io.tarn.agent.v1.AgentUploadServiceGrpc;
import io.tarn.agent.v1.DownloadUploadRequest;
import io.tarn.agent.v1.DownloadUploadResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Downloads and unpacks uploads, a few at a time, away from the agent's loop. */
public final class Uploads implements AutoCloseable {
    private static final int AT_ONCE = 4;
    private static final Duration PAUSE = Duration.ofMillis(500);
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(30);

    private final Gateway gateway;
    private final Path folder;
    private final ExecutorService workers = Executors.newFixedThreadPool(AT_ONCE, Loop.daemons("upload"));

    public Uploads(Gateway gateway, Path folder) {
        this.gateway = gateway;
        this.folder = folder;
    }

    /** Waits for a control plane that is down. */
    public Fetch fetch(String runId, String key, @Nullable UnixUser owner) {
        Fetch fetch = new Fetch(folder.resolve(runId), key, owner);
        workers.execute(fetch::run);
        return fetch;
    }

    @Override
    public void close() {
        workers.shutdownNow();
    }

    /** The work on one run's upload. Thread-safe. */
    public final class Fetch {
        private final Path target;
        private final String key;
        private final @Nullable UnixUser owner;
        private final CompletableFuture<Path> result = new CompletableFuture<>();
        private @Nullable Thread worker;
        private boolean cancelled;

        private Fetch(Path target, String key, @Nullable UnixUser owner) {
            this.target = target;
            this.key = key;
            this.owner = owner;
        }

        /** The unpacked folder; or, once nothing is left of it, a failure whose message says why. */
        public CompletableFuture<Path> result() {
            return result;
        }

        /** Makes it fail soon, unless it has finished. */
        public synchronized void cancel() {
            cancelled = true;
            if (worker == null) {
                result.completeExceptionally(new IOException("the run was stopped"));
            } else {
                worker.interrupt();
            }
        }

        private synchronized boolean begin() {
            worker = cancelled ? null : Thread.currentThread();
            return !cancelled;
        }

        private void run() {
            if (!begin()) {
                return;
            }
            Path archive = target.resolveSibling(target.getFileName() + ".tar.gz");
            try {
                while (!download(archive)) {
                    Thread.sleep(PAUSE.toMillis());
                }
                try (InputStream gzipped = Files.newInputStream(archive)) {
                    new Unpacker(target, owner, Unpacker.LIMITS).unpack(gzipped);
                }
                Files.delete(archive);
                finish(null);
            } catch (IOException | InterruptedException | RuntimeException e) {
                try {
                    Disk.deleteTrees(List.of(archive, target));
                } catch (IOException | RuntimeException left) {
                    e.addSuppressed(left);
                }
                finish(e);
            }
        }

        private synchronized void finish(@Nullable Exception failure) {
            worker = null;
            if (failure == null) {
                result.complete(target);
            } else {
                result.completeExceptionally(failure);
            }
        }

        /** False if it is worth trying again. */
        private boolean download(Path archive) throws IOException, InterruptedException {
            BlockingClientCall<?, DownloadUploadResponse> call = AgentUploadServiceGrpc.newBlockingV2Stub(
                            gateway.channel())
                    .downloadUpload(
                            DownloadUploadRequest.newBuilder().setUploadKey(key).build());
            try (OutputStream file = Files.newOutputStream(archive)) {
                DownloadUploadResponse piece;
                while ((piece = call.read(LONGEST_SILENCE.toSeconds(), TimeUnit.SECONDS)) != null) {
                    piece.getData().writeTo(file);
                }
                return true;
            } catch (TimeoutException e) {
                return false;
            } catch (StatusException e) {
                if (Gateway.isPassing(e)) {
                    return false;
                }
                throw new IOException(Gateway.describe(e), e);
            } finally {
                call.cancel("The agent has finished with the download.", null);
            }
        }
    }
}
