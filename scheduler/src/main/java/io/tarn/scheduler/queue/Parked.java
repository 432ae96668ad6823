package io.tarn.scheduler.queue;

import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.model.Wait;
import java.util.Set;

/**
 * A queued job that may not start, whatever room there is.
 *
 * @param after the ids of the jobs and arrays that it waits to end
 */
public record Parked(Ticket job, Wait why, Set<String> after) {}
