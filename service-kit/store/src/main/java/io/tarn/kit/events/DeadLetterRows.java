package io.tarn.kit.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.protobuf.ByteString;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.DeadLetter;
import io.tarn.contracts.Refusal;
import io.tarn.kit.Secrets;
import io.tarn.kit.api.Page;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Blobs;
import io.tarn.kit.store.Transaction;
import io.vertx.core.buffer.Buffer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;

/** The records that this service has set aside. */
final class DeadLetterRows {
    /** Follows a {@code with}. $3 and $4 are streams, and the offset in each that has now been read. */
    static final String MARK_OVERTAKEN = """
            marked as (
                update dead_letter set overtaken = true from unnest($3::text[], $4::bigint[]) as later (stream, record_offset)
                where dead_letter.stream = later.stream and dead_letter.record_offset < later.record_offset
                    and state = 'WAITING' and not overtaken)""";

    private static final int ID_LENGTH = 16;
    private static final int LONGEST_PROBLEM = 300;

    private DeadLetterRows() {}

    static String stream(ConsumerRecord<String, ?> record) {
        return Secrets.digest(record.topic() + "/" + record.key());
    }

    /** Its id is the same if the record is delivered again. */
    static DeadLetter of(ConsumerRecord<String, byte[]> record, String service, String problem, Instant now) {
        String origin = "%s/%s/%d/%d/%d"
                .formatted(service, record.topic(), record.partition(), record.offset(), record.timestamp());
        DeadLetter.Builder letter = DeadLetter.newBuilder()
                .setId(Secrets.digest(origin).substring(0, ID_LENGTH))
                .setService(service)
                .setTopic(record.topic())
                .setPartition(record.partition())
                .setOffset(record.offset())
                .setKey(Objects.requireNonNullElse(record.key(), ""))
                .setData(record.value() == null ? ByteString.EMPTY : ByteString.copyFrom(record.value()))
                .setProblem(Ascii.truncate(problem, LONGEST_PROBLEM, "..."))
                .setCreateTime(Times.toProto(now));
        for (Header header : record.headers()) {
            if (header.value() != null) {
                letter.putHeaders(header.key(), new String(header.value(), UTF_8));
            }
        }
        return letter.build();
    }

    static ConsumerRecord<String, byte[]> toRecord(DeadLetter letter) {
        ConsumerRecord<String, byte[]> record = new ConsumerRecord<>(
                letter.getTopic(),
                letter.getPartition(),
                letter.getOffset(),
                letter.getKey().isEmpty() ? null : letter.getKey(),
                letter.getData().isEmpty() ? null : letter.getData().toByteArray());
        letter.getHeadersMap().forEach((name, value) -> record.headers().add(name, value.getBytes(UTF_8)));
        return record;
    }

    static Uni<?> store(Transaction transaction, DeadLetter letter) {
        return transaction.execute(
                "insert into dead_letter (id, stream, record_offset, body, data) values ($1, $2, $3, $4, $5) on conflict do nothing",
                letter.getId(),
                stream(toRecord(letter)),
                letter.getOffset(),
                Buffer.buffer(letter.toBuilder().clearData().build().toByteArray()),
                Buffer.buffer(letter.getData().toByteArray()));
    }

    /** Until the transaction ends, no batch can overtake it. */
    static Uni<DeadLetter> lock(Transaction transaction, String id) {
        return transaction
                .select("select body, state, overtaken, data from dead_letter where id = $1 for update", id)
                .map(rows -> rows.stream().findFirst().orElseThrow(() -> Refusal.notFound("dead letter", id)))
                .map(row -> read(row).toBuilder()
                        .setData(ByteString.copyFrom(((Buffer) row[3]).getBytes()))
                        .build());
    }

    static Uni<Page.Slice<DeadLetter>> waiting(Transaction transaction, Page page) {
        return transaction
                .select(
                        "select body, state, overtaken, position from dead_letter"
                                + " where state = 'WAITING' and position > $1 order by position limit $2",
                        page.afterNumber(0),
                        (long) page.fetchSize())
                .map(rows -> page.slice(rows, row -> row[3], row -> ((Buffer) row[0]).length()))
                .map(slice -> new Page.Slice<>(slice.map(DeadLetterRows::read), slice.nextPageToken()));
    }

    static Uni<DeadLetter> resolve(Transaction transaction, DeadLetter letter, DeadLetter.State state) {
        return transaction
                .execute(
                        "update dead_letter set state = $2, resolve_time = $3 where id = $1",
                        letter.getId(),
                        state.name(),
                        transaction.now().atOffset(ZoneOffset.UTC))
                .replaceWith(letter.toBuilder().setState(state).build());
    }

    private static DeadLetter read(Object[] row) {
        return Blobs.read(DeadLetter.parser(), ((Buffer) row[0]).getBytes()).toBuilder()
                .setState(DeadLetter.State.valueOf((String) row[1]))
                .setOvertaken((Boolean) row[2])
                .build();
    }
}
