package io.tarn.node.readings;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.util.Durations;
import io.tarn.api.v1.AcceleratorReading;
import io.tarn.api.v1.Held;
import io.tarn.api.v1.NodeReading;
import io.tarn.api.v1.Reading;
import io.tarn.api.v1.RunReading;
import io.tarn.kit.rules.Rule;
import io.tarn.kit.rules.Times;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes of what an agent says a reading that others can trust. */
@Rule
final class Vetting {
    static final int LARGEST_BYTES = 512 << 10;
    static final int MOST_ACCELERATORS = 64;
    static final int MOST_RUNS = 4_096;
    private static final int LONGEST_NAME = 128;
    private static final int LONGEST_PROBLEM = 1_000;

    private Vetting() {}

    /** An unfinished run, as node-service knows it. */
    record KnownRun(String id, String job, String user, boolean started, Held held) {}

    static boolean isWithinLimits(Reading reading) {
        return reading.getSerializedSize() <= LARGEST_BYTES
                && reading.getAcceleratorsCount() <= MOST_ACCELERATORS
                && reading.getRunsCount() <= MOST_RUNS
                && reading.getAcceleratorsList().stream()
                        .allMatch(each -> each.getMigSlicesCount() <= MOST_ACCELERATORS)
                && reading.getRunsList().stream()
                        .allMatch(run -> run.getSoFar().getAcceleratorsCount() <= MOST_ACCELERATORS);
    }

    /** A started run that the agent leaves out still holds its part, so it is listed, with nothing measured. */
    static NodeReading.Builder vet(Reading said, Instant time, List<KnownRun> known) {
        Reading clean = (Reading) clean(said);
        Map<String, RunReading> measured = new HashMap<>();
        clean.getRunsList().forEach(run -> measured.putIfAbsent(run.getRunId(), run));
        Reading.Builder reading =
                clean.toBuilder().setTime(Times.toProto(time)).clearRuns().clearAccelerators();
        NodeReading.Builder node = NodeReading.newBuilder();
        Set<String> listed = new HashSet<>();
        for (KnownRun run : known) {
            if (run.started() || measured.containsKey(run.id())) {
                listed.add(run.id());
                node.addHeld(run.held());
                reading.addRuns(measured.getOrDefault(run.id(), RunReading.getDefaultInstance()).toBuilder()
                        .setRunId(run.id())
                        .setJob(run.job())
                        .setUser(run.user()));
            }
        }
        Set<String> devices = new HashSet<>();
        for (AcceleratorReading device : clean.getAcceleratorsList()) {
            if (devices.add(device.getIndex() + " " + device.getUuid())) {
                reading.addAccelerators(device.toBuilder()
                        .clearRunIds()
                        .addAllRunIds(device.getRunIdsList().stream()
                                .filter(listed::contains)
                                .distinct()
                                .toList()));
            }
        }
        return node.setReading(reading);
    }

    /** The same message, unless it has text to clean, a value that cannot be true, or a field that is not known here. */
    private static Message clean(Message message) {
        Message clean = message.getUnknownFields().getSerializedSize() == 0
                ? message
                : message.toBuilder()
                        .setUnknownFields(UnknownFieldSet.getDefaultInstance())
                        .build();
        for (Map.Entry<FieldDescriptor, Object> entry : message.getAllFields().entrySet()) {
            FieldDescriptor field = entry.getKey();
            if (isImpossible(field, entry.getValue())) {
                clean = clean.toBuilder().clearField(field).build();
                continue;
            }
            Object value = clean(field, entry.getValue());
            if (!value.equals(entry.getValue())) {
                clean = clean.toBuilder().setField(field, value).build();
            }
        }
        return clean;
    }

    private static Object clean(FieldDescriptor field, Object value) {
        if (value instanceof List<?> values) {
            return values.stream().map(each -> clean(field, each)).toList();
        }
        if (value instanceof String text) {
            return plain(text, field.getName().equals("problem") ? LONGEST_PROBLEM : LONGEST_NAME);
        }
        return value instanceof Message nested ? clean(nested) : value;
    }

    private static boolean isImpossible(FieldDescriptor field, Object value) {
        if (value instanceof com.google.protobuf.Duration length) {
            return !Durations.isValid(length);
        }
        if (!(value instanceof Number number)) {
            return false;
        }
        double amount = number.doubleValue();
        return !Double.isFinite(amount)
                || (amount < 0 && !field.getName().endsWith("_celsius"))
                || (amount > 100 && field.getName().endsWith("_percent"));
    }

    private static String plain(String text, int longest) {
        StringBuilder plain = new StringBuilder();
        int count = 0;
        for (int at = 0; at < text.length() && count < longest; count++) {
            int character = text.codePointAt(at);
            plain.appendCodePoint(Character.isISOControl(character) ? ' ' : character);
            at += Character.charCount(character);
        }
        return plain.toString();
    }
}
