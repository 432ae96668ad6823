package io.tarn.system.faults.history;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * One call, timed in milliseconds of the epoch.
 *
 * @param status 0 if the connection failed
 */
public record Attempt(long start, long end, int status, JsonNode reply) {
    /** Whether the caller knows what came of it. */
    public boolean answered() {
        return status != 0 && status < 500;
    }

    public String reason() {
        return reply.path("reason").asText();
    }
}
