package io.tarn.node.runs;

import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import io.tarn.agent.v1.RunEnd;
import io.tarn.api.v1.RunUsage;
import io.tarn.events.v1.RunEnded;
import io.tarn.kit.rules.Rule;
import io.tarn.kit.rules.Times;
import io.tarn.node.AgentText;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** What an agent's report of a run's end means, given what was asked of the run. */
@Rule
final class RunEnding {
    static final String INTERRUPTED = "Its node was taken out of service.";

    private static final int MOST_USAGE_BYTES = 32 << 10;

    private RunEnding() {}

    /** A run that was stopped ends for the reason that it was stopped, whatever its exit code. */
    static RunEnded.Builder of(RunEnd report, Optional<RunEnded.Cause> stopAskedFor) {
        RunEnded.Cause cause = switch (report.getCause()) {
            case EXITED -> report.hasExitCode() ? RunEnded.Cause.EXITED : RunEnded.Cause.LOST;
            case STOPPED -> stopAskedFor.orElse(RunEnded.Cause.INTERRUPTED);
            case TIME_LIMIT -> RunEnded.Cause.TIME_LIMIT;
            case START_FAILED -> RunEnded.Cause.START_FAILED;
            case LOST, CAUSE_UNSPECIFIED, UNRECOGNIZED -> RunEnded.Cause.LOST;
        };
        RunEnded.Builder ended = RunEnded.newBuilder()
                .setCause(cause)
                .setMessage(cause == RunEnded.Cause.INTERRUPTED ? INTERRUPTED : AgentText.storable(report.getMessage()))
                .setLogBytes(Math.max(0, report.getLogBytes()));
        if (report.hasUsage() && isPlausible(report.getUsage())) {
            ended.setUsage(report.getUsage());
        }
        return report.hasExitCode() ? ended.setExitCode(report.getExitCode()) : ended;
    }

    /** Usage that could not be written as JSON, or would poison sums, is left out. The end counts all the same. */
    private static boolean isPlausible(RunUsage usage) {
        return usage.getSerializedSize() <= MOST_USAGE_BYTES
                && com.google.protobuf.util.Durations.isValid(usage.getDuration())
                && isSound(usage);
    }

    private static boolean isSound(Object value) {
        if (value instanceof Message message) {
            return message.getAllFields().values().stream().allMatch(RunEnding::isSound);
        } else if (value instanceof List<?> list) {
            return list.stream().allMatch(RunEnding::isSound);
        } else if (value instanceof Number number) {
            return Double.isFinite(number.doubleValue()) && number.doubleValue() >= 0;
        }
        return !(value instanceof String text) || AgentText.storable(text).equals(text);
    }

    /** When something happened by an agent's clock, kept within what is possible by this service's. */
    static Instant plausible(Timestamp reported, Instant assigned, Instant now) {
        if (!com.google.protobuf.util.Timestamps.isValid(reported)
                || Times.fromProto(reported).isAfter(now)) {
            return now;
        }
        return Collections.max(List.of(Times.fromProto(reported), assigned));
    }
}
