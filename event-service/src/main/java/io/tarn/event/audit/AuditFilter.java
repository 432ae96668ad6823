package io.tarn.event.audit;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import io.tarn.api.v1.AuditRecord;
import io.tarn.api.v1.ListAuditRecordsRequest;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Times;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Which records a caller wants, as SQL conditions and their parameters. */
final class AuditFilter {
    private static final Set<String> SUBMISSIONS = Set.of("SubmitJob", "UploadFolder");

    private final List<String> conditions = new ArrayList<>();
    private final List<Object> parameters = new ArrayList<>();

    AuditFilter(ListAuditRecordsRequest request) {
        boolean anyOutcome = request.getOutcome() == AuditRecord.Outcome.OUTCOME_UNSPECIFIED;
        conditions.add("project = " + parameter(request.getProject()));
        match("user_name", request.getUser());
        match("method", request.getMethod());
        match("pool", request.getPool());
        match("outcome", anyOutcome ? "" : request.getOutcome().name());
        if (request.hasStartTime()) {
            conditions.add("time >= " + parameter(checked("startTime", request.getStartTime())));
        }
        if (request.hasEndTime()) {
            conditions.add("time < " + parameter(checked("endTime", request.getEndTime())));
        }
        // Spelt out where it is implied too, so that PostgreSQL can use the index that leaves submissions out.
        if (request.getOmitSubmissions()
                || (!anyOutcome && request.getOutcome() != AuditRecord.Outcome.DONE)
                || (!request.getMethod().isEmpty() && !SUBMISSIONS.contains(request.getMethod()))) {
            conditions.add("not submission");
        }
    }

    static boolean isSubmission(AuditRecord record) {
        return record.getOutcome() == AuditRecord.Outcome.DONE && SUBMISSIONS.contains(record.getMethod());
    }

    void before(OffsetDateTime time, long position) {
        conditions.add("(time, position) < (" + parameter(time) + ", " + parameter(position) + ")");
    }

    String sql() {
        return String.join(" and ", conditions);
    }

    Object[] parameters() {
        return parameters.toArray();
    }

    private void match(String column, String wanted) {
        if (!wanted.isEmpty()) {
            conditions.add(column + " = " + parameter(wanted));
        }
    }

    private String parameter(Object value) {
        parameters.add(value);
        return "$" + parameters.size();
    }

    private static OffsetDateTime checked(String field, Timestamp time) {
        if (!Timestamps.isValid(time)) {
            throw Refusal.invalid(field, "must be a time in the years 1 to 9999.");
        }
        return Times.fromProto(time).atOffset(ZoneOffset.UTC);
    }
}
