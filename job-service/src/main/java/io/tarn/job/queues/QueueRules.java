package io.tarn.job.queues;

import com.google.protobuf.Duration;
import com.google.protobuf.util.Durations;
import io.tarn.api.v1.QueueLimit;
import io.tarn.api.v1.QueueSettings;
import io.tarn.api.v1.Reason;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.contracts.Quantities;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.rules.Rule;
import io.tarn.kit.rules.Times;
import io.tarn.scheduler.model.Amounts;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Load;
import io.tarn.scheduler.model.QueuePolicy;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;

/** One queue's settings, checked, and what they ask of a new job. */
@Rule
record QueueRules(QueueSettings settings, QueuePolicy policy) {
    private static final int GREATEST_WEIGHT = 1_000;
    private static final int MOST_NODES = 5_000;
    private static final java.time.Duration LONGEST_TIME_LIMIT = java.time.Duration.ofDays(3650);

    /** Throws a {@link Refusal} that names the first bad setting. */
    static QueueRules of(String name, QueueSettings asked) {
        if (asked.getWeight() < 0 || asked.getWeight() > GREATEST_WEIGHT) {
            throw Refusal.invalid(
                    "settings.weight", "must be from 1 to " + GREATEST_WEIGHT + ", not " + asked.getWeight() + ".");
        }
        if (asked.getNodesCount() > MOST_NODES) {
            throw Refusal.overLimit("nodes a queue", MOST_NODES);
        }
        if (asked.getDedicated() && asked.getNodesCount() == 0) {
            throw Refusal.invalid("settings.dedicated", "needs settings.nodes: name the nodes that are the queue's.");
        }
        checkTimeLimits(asked);
        QueueSettings settings = asked.toBuilder()
                .setWeight(Math.max(1, asked.getWeight()))
                .clearNodes()
                .addAllNodes(asked.getNodesList().stream().distinct().sorted().toList())
                .build();
        return new QueueRules(
                settings,
                new QueuePolicy(
                        name,
                        settings.getWeight(),
                        Set.copyOf(settings.getNodesList()),
                        settings.getDedicated(),
                        settings.getPreemptible(),
                        load("settings.limit", settings.getLimit()),
                        load("settings.userLimit", settings.getUserLimit())));
    }

    private static void checkTimeLimits(QueueSettings asked) {
        if (asked.hasDefaultTimeLimit()) {
            Times.checked("settings.defaultTimeLimit", asked.getDefaultTimeLimit(), LONGEST_TIME_LIMIT);
        }
        if (asked.hasMaxTimeLimit()) {
            Times.checked("settings.maxTimeLimit", asked.getMaxTimeLimit(), LONGEST_TIME_LIMIT);
            if (Durations.compare(asked.getDefaultTimeLimit(), asked.getMaxTimeLimit()) > 0) {
                throw Refusal.invalid("settings.defaultTimeLimit", "must not be longer than settings.maxTimeLimit.");
            }
        }
    }

    private static Load load(String field, QueueLimit limit) {
        if (limit.getJobs() < 0) {
            throw Refusal.invalid(field + ".jobs", "must not be negative.");
        }
        return new Load(
                limit.hasJobs() ? limit.getJobs() : Load.NO_LIMIT,
                limit.getCpu().isEmpty() ? Load.NO_LIMIT : Quantities.parseMillis(field + ".cpu", limit.getCpu()),
                limit.getMemory().isEmpty()
                        ? Load.NO_LIMIT
                        : Quantities.parseBytes(field + ".memory", limit.getMemory()),
                limit.getGpu().isEmpty() ? Load.NO_LIMIT : Quantities.parseMillis(field + ".gpu", limit.getGpu()));
    }

    Decision<SubmitJobRequest> admit(SubmitJobRequest request, Demand demand) {
        return overMaxima(request)
                .or(() -> over("limit", "for all of its jobs together", policy.limit(), demand.load()))
                .or(() -> over("userLimit", "for one user", policy.userLimit(), demand.load()))
                .map(Decision::<SubmitJobRequest>refuse)
                .orElseGet(() -> Decision.accept(completed(request)));
    }

    private SubmitJobRequest completed(SubmitJobRequest request) {
        SubmitJobRequest.Builder whole = request.toBuilder().setQueue(policy.name());
        if (!request.hasTimeLimit() && (settings.hasDefaultTimeLimit() || settings.hasMaxTimeLimit())) {
            whole.setTimeLimit(
                    settings.hasDefaultTimeLimit() ? settings.getDefaultTimeLimit() : settings.getMaxTimeLimit());
        }
        return whole.build();
    }

    private Optional<Refusal> overMaxima(SubmitJobRequest request) {
        if (settings.hasMaxPriority() && request.getPriority() > settings.getMaxPriority()) {
            return Optional.of(refusal(
                    "maxPriority", "priority " + request.getPriority(), "priority " + settings.getMaxPriority(), ""));
        }
        if (settings.hasMaxTimeLimit() && Durations.compare(request.getTimeLimit(), settings.getMaxTimeLimit()) > 0) {
            return Optional.of(
                    refusal("maxTimeLimit", words(request.getTimeLimit()), words(settings.getMaxTimeLimit()), ""));
        }
        return Optional.empty();
    }

    /** A limit of no jobs pauses the queue, which goes on taking them. */
    private Optional<Refusal> over(String field, String whose, Load limit, Load job) {
        return over(field + ".gpu", whose, limit.acceleratorMillis(), job.acceleratorMillis(), Amounts::accelerators)
                .or(() -> over(field + ".cpu", whose, limit.cpuMillis(), job.cpuMillis(), Amounts::cpus))
                .or(() -> over(field + ".memory", whose, limit.memoryBytes(), job.memoryBytes(), Amounts::memory));
    }

    private Optional<Refusal> over(String field, String whose, long most, long asked, LongFunction<String> words) {
        return asked <= most
                ? Optional.empty()
                : Optional.of(refusal(field, words.apply(asked), words.apply(most), " " + whose));
    }

    private Refusal refusal(String limit, String asked, String most, String whose) {
        return new Refusal(
                        Reason.OVER_QUEUE_LIMIT,
                        "The job asks for %s, and queue %s allows at most %s%s. Ask for less, or choose another queue."
                                .formatted(asked, Refusal.quote(policy.name()), most, whose))
                .with("queue", policy.name())
                .with("limit", limit)
                .with("asked", asked)
                .with("allowed", most);
    }

    /** As the command spells it: "1h30m". */
    private static String words(Duration length) {
        return java.time.Duration.ofSeconds(length.getSeconds(), length.getNanos())
                .toString()
                .substring("PT".length())
                .toLowerCase(Locale.ROOT);
    }
}
