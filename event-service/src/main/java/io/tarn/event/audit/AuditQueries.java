package io.tarn.event.audit;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.AuditRecord;
import io.tarn.api.v1.ListAuditRecordsRequest;
import io.tarn.api.v1.ListAuditRecordsResponse;
import io.tarn.api.v1.ListPlatformAuditRecordsRequest;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Page;
import io.tarn.kit.store.Blobs;
import io.tarn.kit.store.Database;
import io.vertx.core.buffer.Buffer;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

@Singleton
final class AuditQueries {
    /** A page's key: a record's time in seconds and nanoseconds, and its position. */
    private static final Pattern KEY = Pattern.compile("(\\d{1,11})/(\\d{1,9})/(\\d{1,18})");

    private final Database database;

    AuditQueries(Database database) {
        this.database = database;
    }

    Uni<ListAuditRecordsResponse> ofProject(ListAuditRecordsRequest request) {
        if (request.getProject().isEmpty()) {
            throw Refusal.notFound("project", "");
        }
        return list(request);
    }

    Uni<ListAuditRecordsResponse> ofPlatform(ListPlatformAuditRecordsRequest request) {
        ListAuditRecordsRequest.Builder same = ListAuditRecordsRequest.newBuilder();
        request.getAllFields()
                .forEach((field, value) ->
                        same.setField(ListAuditRecordsRequest.getDescriptor().findFieldByName(field.getName()), value));
        return list(same.build());
    }

    private Uni<ListAuditRecordsResponse> list(ListAuditRecordsRequest request) {
        AuditFilter filter = new AuditFilter(request);
        Page page = Page.of(
                request.getPageSize(),
                request.getPageToken(),
                "audit",
                filter.sql(),
                Arrays.asList(filter.parameters()));
        if (!request.getPageToken().isEmpty()) {
            Matcher key = KEY.matcher(page.afterText());
            if (!key.matches()) {
                throw Page.badToken();
            }
            Instant time = Instant.ofEpochSecond(Long.parseLong(key.group(1)), Long.parseLong(key.group(2)));
            filter.before(time.atOffset(ZoneOffset.UTC), Long.parseLong(key.group(3)));
        }
        String query = "select time, position, body from audit_record where " + filter.sql()
                + " order by time desc, position desc limit " + page.fetchSize();
        return database.transact(transaction -> transaction.select(query, filter.parameters()))
                .map(rows -> page.slice(rows, AuditQueries::key, row -> ((Buffer) row[2]).length()))
                .map(slice -> ListAuditRecordsResponse.newBuilder()
                        .addAllAuditRecords(
                                slice.map(row -> Blobs.read(AuditRecord.parser(), ((Buffer) row[2]).getBytes())))
                        .setNextPageToken(slice.nextPageToken())
                        .build());
    }

    private static String key(Object[] row) {
        OffsetDateTime time = (OffsetDateTime) row[0];
        return time.toEpochSecond() + "/" + time.getNano() + "/" + row[1];
    }
}
