package io.tarn.kit.store;

import static java.util.stream.Collectors.groupingBy;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import io.quarkus.runtime.Startup;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.AuditRecord;
import io.tarn.api.v1.AuditRecorded;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.Secrets;
import io.tarn.kit.api.Call;
import io.tarn.kit.api.Requests;
import io.tarn.kit.api.Trace;
import io.tarn.kit.audit.AuditRecords;
import io.tarn.kit.rules.Decision;
import io.vertx.core.buffer.Buffer;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Makes a call that is repeated with its idempotency key take effect once. A key belongs to its caller, project and
 * method, and is kept for a day. A refusal is not kept, so a refused call can be tried again with its key.
 *
 * <p>Every change that a caller asks for passes through here, so this also writes its audit record, in its transaction.
 * A repeat and a {@code validate_only} request get none.
 */
@Startup
@Singleton
public final class Idempotency {
    private static final Duration KEPT = Duration.ofHours(24);

    private final Database database;

    Idempotency(Database database, Chores chores) {
        this.database = database;
        chores.forget("idempotency_key", "create_time", KEPT);
    }

    /** Runs a use case in a transaction, unless the call is a repeat, which gets the first reply. */
    public <R extends Message> Uni<R> once(
            Call call, Message request, Parser<R> replies, Function<Transaction, Uni<R>> useCase) {
        Attempt attempt = Attempt.of(call, request);
        return database.transact(transaction -> claim(transaction, List.of(attempt), replies)
                .chain(claims -> claims.earlier(attempt)
                        .map(answer -> Uni.createFrom().item(answer::orThrow))
                        .orElseGet(() -> useCase.apply(transaction).invoke(reply -> {
                            claims.remember(attempt, reply);
                            claims.save();
                        }))));
    }

    /** For a use case that answers many calls in one transaction. Waits for transactions that hold the same keys. */
    public <R extends Message> Uni<Claims<R>> claim(
            Transaction transaction, List<Attempt> attempts, Parser<R> replies) {
        Claims<R> claims = new Claims<>(transaction);
        String[] keys = attempts.stream()
                .flatMap(attempt -> attempt.key().stream())
                .distinct()
                .sorted()
                .toArray(String[]::new);
        if (keys.length == 0) {
            return Uni.createFrom().item(claims);
        }
        return transaction
                .select("""
                        insert into idempotency_key (id, create_time) select unnest($1::text[]), $2
                        on conflict (id) do update set id = excluded.id
                        returning id, fingerprint, reply""", keys, transaction.now().atOffset(ZoneOffset.UTC))
                .map(rows -> {
                    rows.stream()
                            .filter(row -> row[1] != null)
                            .forEach(row -> claims.answered.put(
                                    (String) row[0],
                                    new Answer<>((String) row[1], Blobs.read(replies, ((Buffer) row[2]).getBytes()))));
                    return claims;
                });
    }

    /** A call, with its key as that is stored. */
    public record Attempt(Call call, Message request, Optional<String> key, String fingerprint) {
        public static Attempt of(Call call, Message request) {
            return call.idempotencyKey()
                    .map(key -> String.join(
                            "\n", call.caller().id(), Requests.field(request, "project"), call.method(), key))
                    .map(scoped ->
                            new Attempt(call, request, Optional.of(Secrets.digest(scoped)), fingerprint(request)))
                    .orElse(new Attempt(call, request, Optional.empty(), ""));
        }

        /** The same whatever order a map's entries were sent in. */
        private static String fingerprint(Message request) {
            byte[] bytes = new byte[request.getSerializedSize()];
            CodedOutputStream out = CodedOutputStream.newInstance(bytes);
            out.useDeterministicSerialization();
            try {
                request.writeTo(out);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return Secrets.digest(bytes);
        }
    }

    private record Answer<R>(String fingerprint, R reply) {}

    /** The keys that one transaction holds. */
    public static final class Claims<R extends Message> {
        private final Transaction transaction;
        private final Map<String, Answer<R>> answered = new HashMap<>();
        private final Map<String, Answer<R>> unsaved = new LinkedHashMap<>();
        private final List<AuditRecord> audited = new ArrayList<>();

        private Claims(Transaction transaction) {
            this.transaction = transaction;
        }

        /** What a repeat is told; empty for a call that is not one. */
        public Optional<Decision<R>> earlier(Attempt attempt) {
            return attempt.key()
                    .map(answered::get)
                    .map(answer -> answer.fingerprint().equals(attempt.fingerprint())
                            ? Decision.accept(answer.reply())
                            : Decision.refuse(new Refusal(
                                    Reason.IDEMPOTENCY_KEY_REUSED,
                                    "This idempotency key was used with another request."
                                            + " Use a new key for a new request.")));
        }

        /** For a call that has taken effect. */
        public void remember(Attempt attempt, R reply) {
            if (!AuditRecords.onlyValidates(attempt.request())) {
                audited.add(AuditRecords.done(attempt.call(), attempt.request(), reply, transaction.now()));
            }
            attempt.key().ifPresent(key -> {
                Answer<R> answer = new Answer<>(attempt.fingerprint(), reply);
                answered.put(key, answer);
                unsaved.put(key, answer);
            });
        }

        public void save() {
            // One event a trail, so that a batch of submissions costs the outbox, Kafka and the inbox a single record.
            audited.stream()
                    .collect(groupingBy(AuditRecords::key))
                    .forEach((trail, records) -> transaction.raise(
                            trail,
                            AuditRecorded.newBuilder().addAllRecords(records).build(),
                            new Trace(records.get(0).getTraceId())));
            audited.clear();
            if (unsaved.isEmpty()) {
                return;
            }
            var unused = transaction.sendAhead(transaction.execute(
                    """
                            insert into idempotency_key (id, fingerprint, reply, create_time)
                            select *, $4 from unnest($1::text[], $2::text[], $3::bytea[])
                            on conflict (id) do update
                            set fingerprint = excluded.fingerprint, reply = excluded.reply, create_time = excluded.create_time""",
                    unsaved.keySet().toArray(String[]::new),
                    unsaved.values().stream().map(Answer::fingerprint).toArray(String[]::new),
                    unsaved.values().stream()
                            .map(answer -> Buffer.buffer(answer.reply().toByteArray()))
                            .toArray(Buffer[]::new),
                    transaction.now().atOffset(ZoneOffset.UTC)));
        }
    }
}
