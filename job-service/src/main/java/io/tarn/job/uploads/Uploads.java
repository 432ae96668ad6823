package io.tarn.job.uploads;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.DownloadUploadRequest;
import io.tarn.agent.v1.DownloadUploadResponse;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.Upload;
import io.tarn.api.v1.UploadFolderRequest;
import io.tarn.contracts.Refusal;
import io.tarn.kit.access.Caller;
import io.tarn.kit.api.Call;
import io.tarn.kit.rules.Limits;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Chores;
import io.tarn.kit.store.Database;
import io.tarn.kit.store.Idempotency;
import io.tarn.kit.store.Transaction;
import io.vertx.core.buffer.Buffer;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.function.Function;

/** Folders that jobs start from. They are kept in the database, in pieces, so that any replica can serve them. */
@Singleton
public final class Uploads {
    private static final Duration KEPT = Duration.ofHours(24);
    private static final String FORGET_EXPIRED = """
                delete from upload where expire_time < $1
                and not exists (select from job where end_time is null and upload_key = upload.key)""";

    private final Database database;
    private final Idempotency idempotency;
    private final Clock clock;
    private final Limits limits;

    Uploads(Database database, Idempotency idempotency, Clock clock, Chores chores, Limits limits) {
        this.database = database;
        this.idempotency = idempotency;
        this.clock = clock;
        this.limits = limits;
        // The extra hour is for a job that named an upload just before it expired and is still being stored.
        chores.regularly(
                "prune uploads",
                transaction -> transaction.execute(
                        FORGET_EXPIRED,
                        transaction.now().minus(Duration.ofHours(1)).atOffset(ZoneOffset.UTC)));
    }

    public Multi<Upload> receive(Call call, UploadFolderRequest first, Multi<UploadFolderRequest> rest) {
        UploadRow upload = new UploadRow(
                first.getProject(), call.caller().id(), clock.instant().plus(KEPT));
        IncomingArchive archive = new IncomingArchive(limits.uploadBytes());
        Function<UploadFolderRequest, Uni<?>> take = message -> Transaction.each(
                archive.add(message.getData()),
                piece -> database.transact(transaction -> store(transaction, upload, piece)));
        return database.transact(transaction -> transaction.session().insert(upload))
                .call(() -> take.apply(first))
                .call(() -> rest.call(take).onItem().ignoreAsUni())
                .chain(() -> complete(call, upload, archive))
                .call(reply ->
                        reply.getId().equals(upload.id) ? Uni.createFrom().voidItem() : discard(upload))
                .onFailure()
                .call(() -> discard(upload))
                .toMulti();
    }

    /** A repeat is known by its contents' digest. */
    private Uni<Upload> complete(Call call, UploadRow upload, IncomingArchive archive) {
        IncomingArchive.Piece last = archive.finish();
        Message contents = UploadFolderRequest.newBuilder()
                .setProject(upload.project)
                .setData(archive.digest())
                .build();
        return idempotency.once(call, contents, Upload.parser(), transaction -> {
            upload.complete = true;
            return store(transaction, upload, last)
                    .chain(() -> transaction.session().update(upload))
                    .replaceWith(Upload.newBuilder()
                            .setId(upload.id)
                            .setSizeBytes(archive.size())
                            .setExpireTime(Times.toProto(upload.expireTime))
                            .build());
        });
    }

    private static Uni<Integer> store(Transaction transaction, UploadRow upload, IncomingArchive.Piece piece) {
        return transaction.execute(
                "insert into upload_piece values ($1, $2, $3)",
                upload.id,
                piece.number(),
                Buffer.buffer(piece.data().toByteArray()));
    }

    /** What cannot be discarded now expires. */
    private Uni<?> discard(UploadRow upload) {
        return database.transact(transaction ->
                        transaction.execute("delete from upload where id = $1 and not complete", upload.id))
                .onFailure()
                .recoverWithNull();
    }

    /** The key of the caller's own upload; empty for a job that names none. */
    public Uni<Optional<String>> keyOf(Caller caller, String project, String uploadId) {
        if (uploadId.isEmpty()) {
            return Uni.createFrom().item(Optional.empty());
        }
        return database.read(session -> session.get(UploadRow.class, uploadId)).map(upload -> {
            if (upload == null
                    || !upload.complete
                    || !upload.project.equals(project)
                    || !upload.userId.equals(caller.id())
                    || clock.instant().isAfter(upload.expireTime)) {
                throw Refusal.invalid(
                        "upload",
                        "must be the id of a folder that you uploaded to this project in the last 24 hours, unlike "
                                + Refusal.quote(uploadId) + ".");
            }
            return Optional.of(upload.key);
        });
    }

    Multi<DownloadUploadResponse> download(Call call, DownloadUploadRequest request) {
        return database.read(session -> session.createNativeQuery(
                                "select number from upload_piece join upload on id = upload_id where key = ?1 and complete order by number",
                                Integer.class)
                        .setParameter(1, request.getUploadKey())
                        .getResultList())
                .invoke(numbers -> {
                    if (numbers.isEmpty()) {
                        throw new Refusal(Reason.NOT_FOUND, "No upload has this key.");
                    }
                })
                .onItem()
                .transformToMulti(Multi.createFrom()::iterable)
                .onItem()
                .transformToUniAndConcatenate(number -> database.read(session -> session.createNativeQuery(
                                "select data from upload_piece join upload on id = upload_id where key = ?1 and number = ?2",
                                byte[].class)
                        .setParameter(1, request.getUploadKey())
                        .setParameter(2, number)
                        .getSingleResult()))
                .map(data -> DownloadUploadResponse.newBuilder()
                        .setData(ByteString.copyFrom(data))
                        .build());
    }
}
