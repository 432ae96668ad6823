package io.tarn.cli.audit;

import com.google.protobuf.Timestamp;
import io.tarn.api.v1.AuditRecord;
import io.tarn.api.v1.AuditServiceGrpc;
import io.tarn.api.v1.ListAuditRecordsRequest;
import io.tarn.api.v1.ListAuditRecordsResponse;
import io.tarn.api.v1.ListPlatformAuditRecordsRequest;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.options.Converters;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Table;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "audit", description = "Show who changed what, and who was refused, newest first.")
public final class AuditCommand implements Runnable {
    private static final int USUAL_LIMIT = 100;
    private static final Table<AuditRecord> TABLE = new Table<AuditRecord>()
            .column("TIME", record -> Cells.time(record.getTime()))
            .column("USER", AuditRecord::getUser)
            .column("METHOD", AuditRecord::getMethod)
            .column("POOL", AuditRecord::getPool)
            .column(
                    "TARGET",
                    record -> Cells.shortened(
                            (record.getTarget() + " " + String.join(",", record.getNodesList())).strip(), 40))
            .column("OUTCOME", AuditRecord::getOutcome)
            .column("REASON", record -> record.hasReason() ? record.getReason().name() : "")
            .column("DETAILS", record -> String.join("; ", Cells.pairs(record.getDetailsMap())));

    private final Session session;

    @Option(names = "--platform", description = "The records that belong to no project. For platform-admins.")
    private boolean platform;

    @Option(names = "--user", paramLabel = "USER", description = "Only this user's calls.")
    private String user = "";

    @Option(names = "--method", paramLabel = "METHOD", description = "Only calls of this method, such as DeleteNodes.")
    private String method = "";

    @Option(names = "--pool", paramLabel = "POOL", description = "Only calls about this pool.")
    private String pool = "";

    @Option(
            names = "--outcome",
            paramLabel = "OUTCOME",
            converter = Outcomes.class,
            description = "Only done, refused or failed.")
    private AuditRecord.Outcome outcome = AuditRecord.Outcome.OUTCOME_UNSPECIFIED;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "Only the last 30m, 12h or 7d, say.")
    private @Nullable Duration since;

    @Option(names = "--omit-submissions", description = "Leave out the jobs and uploads that were accepted.")
    private boolean omitSubmissions;

    @Mixin
    private Listing listing = new Listing();

    public AuditCommand(Session session) {
        this.session = session;
    }

    static final class Outcomes extends Converters.Choice<AuditRecord.Outcome> {
        Outcomes() {
            super(AuditRecord.Outcome.class);
        }
    }

    @Override
    public void run() {
        boolean unlimited = listing.limit() == Integer.MAX_VALUE;
        int limit = unlimited ? USUAL_LIMIT : listing.limit();
        ListAuditRecordsResponse reply = platform ? ofPlatform(limit) : ofProject(limit);
        listing.print(session.shell(), reply, "audit records", reply.getAuditRecordsList(), TABLE);
        if (unlimited && !reply.getNextPageToken().isEmpty()) {
            session.shell().tell("These are the newest " + USUAL_LIMIT + ". For more, give --limit.");
        }
    }

    private ListAuditRecordsResponse ofProject(int limit) {
        ListAuditRecordsRequest.Builder request = ListAuditRecordsRequest.newBuilder()
                .setProject(session.project())
                .setUser(user)
                .setMethod(method)
                .setPool(pool)
                .setOutcome(outcome)
                .setOmitSubmissions(omitSubmissions);
        startTime().ifPresent(request::setStartTime);
        return session.api().list(AuditServiceGrpc.getListAuditRecordsMethod(), request.build(), limit);
    }

    private ListAuditRecordsResponse ofPlatform(int limit) {
        if (!pool.isEmpty() || omitSubmissions) {
            throw Failure.usage("--pool and --omit-submissions do not go with --platform.");
        }
        ListPlatformAuditRecordsRequest.Builder request = ListPlatformAuditRecordsRequest.newBuilder()
                .setUser(user)
                .setMethod(method)
                .setOutcome(outcome);
        startTime().ifPresent(request::setStartTime);
        return session.api().list(AuditServiceGrpc.getListPlatformAuditRecordsMethod(), request.build(), limit);
    }

    private Optional<Timestamp> startTime() {
        return Optional.ofNullable(since)
                .map(span -> Timestamp.newBuilder()
                        .setSeconds(
                                session.shell().clock().instant().minus(span).getEpochSecond())
                        .build());
    }
}
