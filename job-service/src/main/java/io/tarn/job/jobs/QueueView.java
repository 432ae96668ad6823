package io.tarn.job.jobs;

import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobExplanation;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.model.Wait;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A locked pool's queue at one moment. Asking about many jobs costs little more than about one. */
final class QueueView {
    private final PoolState state;
    private final Instant now;
    private final Map<Asked, Optional<Wait>> outgrown = new HashMap<>();

    private record Asked(String queue, Demand demand) {}

    QueueView(PoolState state, Instant now) {
        this.state = state;
        this.now = now;
    }

    /** Of a queued job: with no estimate, and with only a guess at a position behind the front. */
    Standing standing(JobRow job) {
        Ticket ticket = job.ticket();
        Wait why = state.scheduler.why(ticket, now);
        if (why.cause() != Job.WaitCause.HELD) {
            why = outgrown.computeIfAbsent(
                            new Asked(job.needs.queue, ticket.demand()),
                            asked -> state.admission().outgrown(asked.queue(), asked.demand()))
                    .orElse(why);
        }
        int position = state.scheduler.position(ticket, now).orElseGet(() -> state.scheduler.roughPosition(ticket));
        return new Standing(position, why, Optional.empty());
    }

    /** Of a queued job: all but the job itself and what concerns its estimate. */
    JobExplanation explain(JobRow job) {
        return state.scheduler.explain(job.ticket(), now).toBuilder()
                .addAllUnmetDependencies(state.dependencies.unmet(job.submissionId()))
                .build();
    }
}
