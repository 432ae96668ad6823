package io.tarn.agent.health;

import io.tarn.agent.AgentException;
import java.time.Duration;
import java.util.List;

/**
 * How a real machine is checked.
 *
 * @param programs the operator's checks: each an absolute path, or a name on the PATH
 * @param interval from the end of one round of checks to the start of the next
 * @param timeout of each program, those that find accelerators included
 * @param leastFreeBytes below which a disk is full; 0 for never
 */
public record HealthOptions(List<String> programs, Duration interval, Duration timeout, long leastFreeBytes) {
    public static final HealthOptions DEFAULT =
            new HealthOptions(List.of(), Duration.ofSeconds(30), Duration.ofSeconds(30), 256L << 20);

    public HealthOptions {
        programs = List.copyOf(programs);
        if (programs.stream().anyMatch(String::isBlank)) {
            throw new AgentException("A check needs the name of a program.");
        }
    }
}
