package io.tarn.kit.audit;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.FieldMask;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import io.tarn.agent.v1.EnrolResponse;
import io.tarn.api.v1.AuditRecord;
import io.tarn.api.v1.CreatePoolRequest;
import io.tarn.api.v1.Job;
import io.tarn.api.v1.Money;
import io.tarn.api.v1.Operation;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.api.v1.Upload;
import io.tarn.kit.api.Call;
import io.tarn.kit.rules.Times;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * What the audit trail says of a call. Only the fields named here are copied, so a secret in a new field stays out
 * unless someone adds it. A refused request can hold anything, so all text is cut to length.
 */
public final class AuditRecords {
    private static final String PLATFORM_KEY = "-";
    private static final int MOST_ITEMS = 100;
    private static final int LONGEST_NAME = 80;
    private static final int LONGEST_DETAIL = 256;

    /** The first of these that a request has is its target. */
    private static final List<String> TARGETS = List.of(
            "job",
            "operation",
            "machine",
            "user",
            "webhook",
            "host",
            "dead_letter",
            "name",
            "network",
            "flavor",
            "queue",
            "reservation");

    private static final Set<String> REQUEST_DETAILS = Set.of(
            "accelerator",
            "all_nodes",
            "allow_http",
            "amount",
            "approve",
            "auto_renew",
            "billing",
            "billing_mode",
            "cidr",
            "clear_operating_systems",
            "deadline",
            "drain",
            "driver_version",
            "enabled",
            "end_time",
            "event_types",
            "flavor",
            "force",
            "hourly_price",
            "job_types",
            "maintenance",
            "max_count",
            "max_percent",
            "monthly_price",
            "months",
            "network",
            "node_count",
            "operating_systems",
            "os",
            "platform_admin",
            "pool_warnings",
            "port",
            "rank",
            "refuse_over_limit",
            "remove_keys",
            "resources",
            "roles",
            "seats",
            "secrets",
            "service",
            "settings",
            "standby_nodes",
            "start_time",
            "tags",
            "threshold_percents",
            "ttl",
            "update_mask",
            "users");
    private static final Set<String> REPLY_DETAILS = Set.of("host", "refund");

    private AuditRecords() {}

    public static boolean onlyValidates(Message request) {
        return field(unwrap(request), "validate_only").isPresent();
    }

    public static AuditRecord done(Call call, Message request, Message reply, Instant time) {
        AuditRecord.Builder record = describe(call, unwrap(request), time).setOutcome(AuditRecord.Outcome.DONE);
        if (reply instanceof Job job) {
            return record.setTarget(job.getId()).build();
        }
        if (reply instanceof Operation operation && record.getTarget().isEmpty()) {
            return record.putDetails("operation", operation.getId()).build();
        }
        if (reply instanceof Upload upload) {
            return record.setTarget(upload.getId()).build();
        }
        if (reply instanceof EnrolResponse machine) {
            return record.setTarget(machine.getMachineName())
                    .putDetails("flavor", machine.getFlavor())
                    .build();
        }
        return addDetails(record, reply, REPLY_DETAILS).build();
    }

    /** A refusal's words can quote the request, so only its reason is kept. */
    public static AuditRecord notDone(
            Call call, Message request, AuditRecord.Outcome outcome, Reason reason, Instant time) {
        return describe(call, unwrap(request), time)
                .setOutcome(outcome)
                .setReason(reason)
                .build();
    }

    /** The same record for the platform's trail, with the project that was asked for as a detail. */
    public static AuditRecord outsideProject(AuditRecord record) {
        return record.getProject().isEmpty()
                ? record
                : record.toBuilder()
                        .clearProject()
                        .putDetails("project", record.getProject())
                        .build();
    }

    /** Its key on the audit topic. */
    public static String key(AuditRecord record) {
        return record.getProject().isEmpty() ? PLATFORM_KEY : record.getProject();
    }

    private static AuditRecord.Builder describe(Call call, Message request, Instant time) {
        AuditRecord.Builder record = AuditRecord.newBuilder()
                .setId(UUID.randomUUID().toString())
                .setTime(Times.toProto(time))
                .setProject(name(request, "project"))
                .setUser(cut(call.caller().name(), LONGEST_DETAIL))
                .setUserId(call.caller().id())
                .setMethod(call.method().substring(call.method().indexOf('/') + 1))
                .setTraceId(call.trace().id());
        if (request instanceof CreatePoolRequest) {
            record.setPool(name(request, "name"));
        } else {
            record.setPool(name(request, "pool"));
            TARGETS.stream()
                    .filter(field -> !(field.equals("queue") && request instanceof SubmitJobRequest))
                    .map(field -> name(request, field))
                    .filter(target -> !target.isEmpty())
                    .findFirst()
                    .ifPresent(record::setTarget);
        }
        if (field(request, "nodes").orElse("") instanceof List<?> nodes) {
            nodes.stream().limit(MOST_ITEMS).forEach(node -> record.addNodes(cut(text(node), LONGEST_NAME)));
            if (nodes.size() > MOST_ITEMS) {
                record.putDetails("moreNodes", Integer.toString(nodes.size() - MOST_ITEMS));
            }
        }
        return addDetails(record, request, REQUEST_DETAILS);
    }

    private static AuditRecord.Builder addDetails(AuditRecord.Builder record, Message source, Set<String> wanted) {
        for (FieldDescriptor field : source.getDescriptorForType().getFields()) {
            if (wanted.contains(field.getName()) && isSet(source, field)) {
                String detail = cut(text(source.getField(field)), LONGEST_DETAIL);
                if (record.getTarget().isEmpty() || !detail.equals(record.getTarget())) {
                    record.putDetails(field.getJsonName(), detail);
                }
            }
        }
        return record;
    }

    /** The public request, if this is an internal command that wraps one. */
    private static Message unwrap(Message request) {
        return field(request, "request").orElse("") instanceof Message wrapped ? wrapped : request;
    }

    private static String name(Message request, String field) {
        return field(request, field)
                .map(value -> cut(text(value), LONGEST_NAME))
                .orElse("");
    }

    private static Optional<Object> field(Message message, String name) {
        return Optional.ofNullable(message.getDescriptorForType().findFieldByName(name))
                .filter(field -> isSet(message, field))
                .map(message::getField);
    }

    private static boolean isSet(Message message, FieldDescriptor field) {
        return field.isRepeated() ? message.getRepeatedFieldCount(field) > 0 : message.hasField(field);
    }

    private static String text(Object value) {
        if (value instanceof List<?> values) {
            return values.stream().limit(MOST_ITEMS).map(AuditRecords::text).collect(joining(", "));
        } else if (value instanceof Money money) {
            return money.getAmount() + " " + money.getCurrency();
        } else if (value instanceof Timestamp time && Timestamps.isValid(time)) {
            return Times.fromProto(time).toString();
        } else if (value instanceof FieldMask mask) {
            return text(mask.getPathsList());
        } else if (value instanceof Message entry
                && entry.getDescriptorForType().getOptions().getMapEntry()) {
            return name(entry, "key") + "=" + name(entry, "value");
        } else if (value instanceof Message message) {
            return message.getAllFields().entrySet().stream()
                    .map(field -> field.getKey().getJsonName() + "=" + text(field.getValue()))
                    .collect(joining(" "));
        }
        return value instanceof EnumValueDescriptor choice ? choice.getName() : value.toString();
    }

    /** PostgreSQL cannot hold a NUL. */
    private static String cut(String text, int longest) {
        String kept = text.length() <= longest || text.codePointCount(0, text.length()) <= longest
                ? text
                : text.substring(0, text.offsetByCodePoints(0, longest - 3)) + "...";
        return kept.replace('\0', '\uFFFD');
    }
}
