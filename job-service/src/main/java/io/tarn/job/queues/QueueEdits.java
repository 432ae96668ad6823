package io.tarn.job.queues;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.FieldMask;
import com.google.protobuf.Message;
import com.google.protobuf.util.FieldMaskUtil;
import io.tarn.api.v1.QueueLimit;
import io.tarn.api.v1.QueueSettings;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;
import java.util.List;
import java.util.stream.Stream;

/** What an update makes of a queue's settings. */
@Rule
final class QueueEdits {
    private QueueEdits() {}

    static QueueSettings apply(QueueSettings stored, QueueSettings asked, FieldMask mask) {
        if (mask.getPathsList().equals(List.of("*"))) {
            return asked;
        }
        for (String path : mask.getPathsList()) {
            if (!FieldMaskUtil.isValid(QueueSettings.getDescriptor(), path)) {
                throw Refusal.invalid(
                        "updateMask",
                        "must name fields of settings, such as 'weight' or 'limit.gpu', unlike " + Refusal.quote(path)
                                + ".");
            }
        }
        QueueSettings.Builder changed = stored.toBuilder();
        FieldMaskUtil.merge(
                mask.getPathsCount() > 0
                        ? mask
                        : FieldMaskUtil.fromStringList(setIn(asked).toList()),
                asked,
                changed,
                new FieldMaskUtil.MergeOptions()
                        .setReplaceMessageFields(true)
                        .setReplaceRepeatedFields(true)
                        .setReplacePrimitiveFields(true));
        return changed.build();
    }

    /** A limit's amounts are set one by one. */
    private static Stream<String> setIn(Message message) {
        return message.getAllFields().entrySet().stream().flatMap(entry -> {
            FieldDescriptor field = entry.getKey();
            return entry.getValue() instanceof QueueLimit limit
                    ? setIn(limit).map(amount -> field.getName() + "." + amount)
                    : Stream.of(field.getName());
        });
    }
}
