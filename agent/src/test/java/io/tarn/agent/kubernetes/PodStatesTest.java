package io.tarn.agent.kubernetes;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.Pod;
import io.tarn.agent.v1.RunEnd;
import io.tarn.agent.v1.RunEnd.Cause;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodStatesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            phase: Pending   | waiting: {reason: ContainerCreating}                        |              |     |
            phase: Pending   | waiting: {reason: ErrImagePull, message: pull QPS exceeded} |              |     |
            phase: Pending   | waiting: {reason: ImagePullBackOff, message: not found}     | START_FAILED |     | not found
            phase: Running   | running: {}                                                 |              |     |
            phase: Running   | terminated: {exitCode: 3, reason: Error}                    | EXITED       | 3   |
            phase: Succeeded | terminated: {exitCode: 0, reason: Completed}                | EXITED       | 0   |
            phase: Failed    | terminated: {exitCode: 137, reason: OOMKilled}              | EXITED       | 137 | memory limit
            phase: Failed    | terminated: {exitCode: 128, reason: StartError, message: no such file} | START_FAILED | | no such file
            phase: Failed    | terminated: {exitCode: 137, reason: ContainerStatusUnknown} | LOST         |     | lost
            phase: Failed, reason: OutOfcpu         | waiting: {}                          | LOST         |     | OutOfcpu
            phase: Failed, reason: Evicted          | terminated: {exitCode: 0}            | LOST         | 0   | Evicted
            phase: Failed, reason: DeadlineExceeded | terminated: {exitCode: 143}          | TIME_LIMIT   | 143 |
            phase: Running, conditions: [{type: DisruptionTarget, status: 'True'}]   | running: {}               |      |   |
            phase: Succeeded, conditions: [{type: DisruptionTarget, status: 'True'}] | terminated: {exitCode: 0} | LOST | 0 | evicted
            """)
    void aPodsStatusGivesTheCauseAndOnlyARealExitCode(
            String status, String state, Cause cause, Integer code, String message) {
        Pod pod = Yaml.pod(
                "metadata: {}\nstatus: {%s, containerStatuses: [{name: job, state: {%s}}]}".formatted(status, state));

        assertThat(PodStates.ending(pod).map(RunEnd::getCause)).isEqualTo(Optional.ofNullable(cause));
        assertThat(PodStates.ending(pod).map(RunEnd::getMessage).orElse("")).contains(requireNonNullElse(message, ""));
        assertThat(PodStates.exit(pod).map(ContainerStateTerminated::getExitCode))
                .isEqualTo(Optional.ofNullable(code));
    }

    @Test
    void oldNewsDoesNotMakeAStoppedPodRunAgain() {
        Pod running = Yaml.pod("status: {phase: Running}");
        Pod stopped = Yaml.pod("status: {phase: Succeeded}");

        assertThat(PodStates.later(running, stopped)).isSameAs(stopped);
        assertThat(PodStates.later(stopped, running)).isSameAs(stopped);
    }

    @Test
    void aPodThatSomeoneDeletesIsLostAndAMinuteAfterItsGraceIsStranded() {
        Pod pod = Yaml.pod("metadata: {deletionTimestamp: '2026-01-01T10:00:00Z'}\nstatus: {phase: Running}");

        assertThat(PodStates.ending(pod).map(RunEnd::getCause)).contains(Cause.LOST);
        assertThat(PodStates.isStranded(pod, Instant.parse("2026-01-01T10:00:59Z")))
                .isFalse();
        assertThat(PodStates.isStranded(pod, Instant.parse("2026-01-01T10:01:01Z")))
                .isTrue();
    }
}
