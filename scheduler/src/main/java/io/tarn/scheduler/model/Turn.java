package io.tarn.scheduler.model;

import java.time.Instant;
import java.util.List;

/**
 * A blocked job for which nodes are kept. It stays ahead of all others of its priority, whatever fair share says later.
 *
 * @param since when nodes were first kept for it
 */
public record Turn(Ticket job, List<String> nodeIds, Instant since) {}
