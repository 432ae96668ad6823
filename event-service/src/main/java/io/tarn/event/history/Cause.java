package io.tarn.event.history;

import static java.util.stream.Collectors.joining;

import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The kinds of event in a pool's history. */
@Rule
enum Cause {
    POOL_STATUS("PoolStatusChange"),
    POOL_RESOURCES("PoolResourcesStatusChange"),
    POOL_TERM("PoolTermChange"),
    SELF_HEALING("SelfHealing"),
    NODE_STATUS("NodeStatusChange"),
    OPERATION_STATUS("OperationStatusChange"),
    JOB_STATUS("JobStatusChange"),
    SCHEDULING("SchedulingChange");

    private final String label;

    Cause(String label) {
        this.label = label;
    }

    String label() {
        return label;
    }

    /** The causes that a request asks for; the pool's own four if it names none. */
    static Set<Cause> asked(List<String> labels) {
        return labels.isEmpty()
                ? EnumSet.of(POOL_STATUS, POOL_RESOURCES, POOL_TERM, SELF_HEALING)
                : EnumSet.copyOf(labels.stream().map(Cause::parse).toList());
    }

    private static Cause parse(String label) {
        return Stream.of(values())
                .filter(cause -> cause.label.equalsIgnoreCase(label))
                .findFirst()
                .orElseThrow(() -> Refusal.invalid(
                        "cause",
                        "must be one of "
                                + Stream.of(values()).map(Cause::label).collect(joining(", ")) + ", not "
                                + Refusal.quote(label) + "."));
    }
}
