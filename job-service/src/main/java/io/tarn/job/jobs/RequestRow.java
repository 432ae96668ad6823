package io.tarn.job.jobs;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.contracts.Refusal;
import io.tarn.kit.store.Blobs;
import io.tarn.kit.store.Transaction;
import io.vertx.core.buffer.Buffer;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.hibernate.reactive.mutiny.Mutiny;

/** What a job's submitter sent, as its queue admitted it. The tasks of an array share one. */
@Entity
@Table(name = "job_request")
class RequestRow {
    @Id
    String jobId;

    byte[] request;

    RequestRow() {}

    static void insert(Transaction transaction, Collection<JobRow> jobs) {
        if (!jobs.isEmpty()) {
            var unused = transaction.sendAhead(transaction.execute(
                    "insert into job_request (job_id, request) select * from unnest($1::text[], $2::bytea[])",
                    jobs.stream().map(JobRow::submissionId).toArray(String[]::new),
                    jobs.stream()
                            .map(job -> Buffer.buffer(job.request().toByteArray()))
                            .toArray(Buffer[]::new)));
        }
    }

    /** Gives each job that lacks it its request. */
    static Uni<Void> attach(Mutiny.StatelessSession session, Collection<JobRow> jobs) {
        Map<String, List<JobRow>> lacking =
                jobs.stream().filter(job -> job.request == null).collect(groupingBy(JobRow::submissionId));
        if (lacking.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        return session.createSelectionQuery("from RequestRow where jobId in :ids", RequestRow.class)
                .setParameter("ids", lacking.keySet())
                .getResultList()
                .invoke(rows -> rows.forEach(row -> {
                    SubmitJobRequest request = Blobs.read(SubmitJobRequest.parser(), row.request);
                    requireNonNull(lacking.get(row.jobId)).forEach(job -> job.request = request);
                }))
                .invoke(rows -> {
                    if (rows.size() < lacking.size()) {
                        throw new Refusal(Reason.UNAVAILABLE, "A job expired while it was being read. Try again.");
                    }
                })
                .replaceWithVoid();
    }
}
