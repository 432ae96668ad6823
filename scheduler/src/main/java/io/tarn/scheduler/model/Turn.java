package io.tarn.scheduler.model;

import java.time.Instant;
import java.util.List;

/**
 * A blocked job for which nodes are kept. The first turn of each priority stays ahead of all other jobs of that
 * priority, whatever fair share says later.
 *
 * @param since when nodes were first kept for it
 */
public record Turn(Ticket job, List<String> nodeIds, Instant since) {}
