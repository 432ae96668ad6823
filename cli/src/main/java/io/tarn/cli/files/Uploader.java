package io.tarn.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.StatusException;
import io.grpc.stub.BlockingClientCall;
import io.grpc.stub.ClientCalls;
import io.tarn.api.v1.JobServiceGrpc;
import io.tarn.api.v1.Upload;
import io.tarn.api.v1.UploadFolderRequest;
import io.tarn.cli.Shell;
import io.tarn.cli.api.Api;
import io.tarn.cli.output.Cells;
import io.tarn.contracts.Quantities;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.UUID;

/** Sends a folder while it is being packed, no faster than the server takes it. */
public final class Uploader {
    private static final int PIECE_BYTES = 256 << 10;

    private final Api api;
    private final Shell shell;

    public Uploader(Api api, Shell shell) {
        this.api = api;
        this.shell = shell;
    }

    /** A repeat with the same job key and the same files gets the same upload. */
    public Upload upload(String project, Folder folder, String jobKey) {
        shell.tell("Uploading " + Cells.count(folder.fileCount(), "file") + " ("
                + (folder.sizeBytes() < 1024
                        ? Cells.count(folder.sizeBytes(), "byte")
                        : Quantities.describeBytes(folder.sizeBytes()))
                + ").");
        String key = UUID.nameUUIDFromBytes((jobKey + "\n" + folder.fingerprint()).getBytes(UTF_8))
                .toString();
        return api.change(key, channel -> send(channel, project, folder));
    }

    private static Upload send(Channel channel, String project, Folder folder) {
        Pieces pieces = new Pieces(
                ClientCalls.blockingClientStreamingCall(
                        channel, JobServiceGrpc.getUploadFolderMethod(), CallOptions.DEFAULT),
                project);
        try {
            folder.pack(new BufferedOutputStream(pieces, PIECE_BYTES));
            return pieces.finish();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            pieces.call.cancel("The upload is over.", null);
        }
    }

    private static final class Pieces extends OutputStream {
        private final BlockingClientCall<UploadFolderRequest, Upload> call;
        private final UploadFolderRequest.Builder next;

        Pieces(BlockingClientCall<UploadFolderRequest, Upload> call, String project) {
            this.call = call;
            this.next = UploadFolderRequest.newBuilder().setProject(project);
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        /** Once the server has answered, this sends nothing; once it has refused, this throws. */
        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            try {
                call.write(
                        next.setData(ByteString.copyFrom(bytes, offset, length)).build());
                next.clearProject();
            } catch (StatusException e) {
                throw e.getStatus().asRuntimeException(e.getTrailers());
            } catch (InterruptedException e) {
                throw interrupted();
            }
        }

        Upload finish() throws IOException {
            try {
                call.halfClose();
                Upload upload = call.read();
                if (upload == null) {
                    throw new IOException("The server ended the upload without an answer.");
                }
                return upload;
            } catch (StatusException e) {
                throw e.getStatus().asRuntimeException(e.getTrailers());
            } catch (InterruptedException e) {
                throw interrupted();
            }
        }

        private static IOException interrupted() {
            Thread.currentThread().interrupt();
            return new InterruptedIOException("The upload was interrupted.");
        }
    }
}
