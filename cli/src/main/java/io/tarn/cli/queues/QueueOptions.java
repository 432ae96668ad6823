package io.tarn.cli.queues;

import com.google.protobuf.FieldMask;
import com.google.protobuf.util.Durations;
import io.tarn.api.v1.QueueLimit;
import io.tarn.api.v1.QueueSettings;
import io.tarn.cli.Failure;
import io.tarn.cli.options.Converters;
import io.tarn.contracts.Quantities;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that are a queue's settings. */
final class QueueOptions {
    /** Each is named as its option is. */
    enum Setting {
        WEIGHT("weight"),
        NODES("nodes"),
        DEDICATED("dedicated"),
        PREEMPTIBLE("preemptible"),
        MAX_JOBS("limit.jobs"),
        MAX_CPUS("limit.cpu"),
        MAX_MEMORY("limit.memory"),
        MAX_GPUS("limit.gpu"),
        USER_MAX_JOBS("user_limit.jobs"),
        USER_MAX_CPUS("user_limit.cpu"),
        USER_MAX_MEMORY("user_limit.memory"),
        USER_MAX_GPUS("user_limit.gpu"),
        DEFAULT_TIME_LIMIT("default_time_limit"),
        MAX_TIME_LIMIT("max_time_limit"),
        MAX_PRIORITY("max_priority");

        private final String path;

        Setting(String path) {
            this.path = path;
        }
    }

    static final class Settings extends Converters.Choice<Setting> {
        Settings() {
            super(Setting.class);
        }
    }

    /** The settings that were given. */
    static final class Given {
        private final QueueSettings.Builder settings = QueueSettings.newBuilder();
        private final Set<Setting> named = new LinkedHashSet<>();

        QueueSettings settings() {
            return settings.build();
        }

        /** For an update that sets these, and clears the others. */
        FieldMask mask(List<Setting> cleared) {
            for (Setting setting : cleared) {
                if (named.contains(setting)) {
                    throw Failure.usage(
                            "--" + setting.name().toLowerCase(Locale.ROOT).replace('_', '-')
                                    + " is both given and cleared.");
                }
            }
            Set<Setting> all = new LinkedHashSet<>(named);
            all.addAll(cleared);
            if (all.isEmpty()) {
                throw Failure.usage("Give a setting to change, such as --weight 2, or --clear SETTING.");
            }
            return FieldMask.newBuilder()
                    .addAllPaths(all.stream().map(setting -> setting.path).toList())
                    .build();
        }

        private <T> void set(Setting setting, @Nullable T value, Consumer<T> setter) {
            if (value != null) {
                named.add(setting);
                setter.accept(value);
            }
        }

        private QueueLimit.Builder limit() {
            return settings.getLimitBuilder();
        }

        private QueueLimit.Builder userLimit() {
            return settings.getUserLimitBuilder();
        }
    }

    @Option(
            names = "--weight",
            paramLabel = "N",
            converter = Converters.Positive.class,
            description = "Its share of the pool against other queues', from 1 to 1,000 (default 1).")
    private @Nullable Integer weight;

    @Option(names = "--nodes", paramLabel = "NODE", split = ",", description = "Its jobs run only on these nodes.")
    private @Nullable List<String> nodes;

    @Option(names = "--dedicated", negatable = true, description = "Only queues that name its nodes may use them.")
    private @Nullable Boolean dedicated;

    @Option(
            names = "--preemptible",
            negatable = true,
            description = "Its jobs may be stopped and requeued for a job of a higher priority.")
    private @Nullable Boolean preemptible;

    @Option(
            names = "--max-jobs",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "How many of its jobs may run at once.")
    private @Nullable Integer jobs;

    @Option(
            names = "--max-cpus",
            paramLabel = "N",
            converter = Converters.Millis.class,
            description = "The cores that they may hold together.")
    private @Nullable Integer cpuMillis;

    @Option(
            names = "--max-memory",
            paramLabel = "SIZE",
            converter = Converters.Memory.class,
            description = "The memory that they may hold together.")
    private @Nullable Long memoryBytes;

    @Option(
            names = "--max-gpus",
            paramLabel = "N",
            converter = Converters.Millis.class,
            description = "The accelerators that they may hold together.")
    private @Nullable Integer gpuMillis;

    @Option(
            names = "--user-max-jobs",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "As --max-jobs, for each user.")
    private @Nullable Integer userJobs;

    @Option(
            names = "--user-max-cpus",
            paramLabel = "N",
            converter = Converters.Millis.class,
            description = "As --max-cpus, for each user.")
    private @Nullable Integer userCpuMillis;

    @Option(
            names = "--user-max-memory",
            paramLabel = "SIZE",
            converter = Converters.Memory.class,
            description = "As --max-memory, for each user.")
    private @Nullable Long userMemoryBytes;

    @Option(
            names = "--user-max-gpus",
            paramLabel = "N",
            converter = Converters.Millis.class,
            description = "As --max-gpus, for each user.")
    private @Nullable Integer userGpuMillis;

    @Option(
            names = "--default-time-limit",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "For a job that gives none (default: the maximum).")
    private @Nullable Duration defaultTimeLimit;

    @Option(
            names = "--max-time-limit",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "The longest time limit that a job may have.")
    private @Nullable Duration maxTimeLimit;

    @Option(names = "--max-priority", paramLabel = "N", description = "The highest priority that a job may have.")
    private @Nullable Integer maxPriority;

    Given given() {
        Given given = new Given();
        QueueSettings.Builder settings = given.settings;
        given.set(Setting.WEIGHT, weight, settings::setWeight);
        given.set(Setting.NODES, nodes, names -> names.forEach(name -> settings.addNodes(name.strip())));
        given.set(Setting.DEDICATED, dedicated, settings::setDedicated);
        given.set(Setting.PREEMPTIBLE, preemptible, settings::setPreemptible);
        given.set(Setting.MAX_JOBS, jobs, count -> given.limit().setJobs(count));
        given.set(Setting.MAX_CPUS, millis(cpuMillis), cpu -> given.limit().setCpu(cpu));
        given.set(
                Setting.MAX_MEMORY, bytes(memoryBytes), memory -> given.limit().setMemory(memory));
        given.set(Setting.MAX_GPUS, millis(gpuMillis), gpu -> given.limit().setGpu(gpu));
        given.set(Setting.USER_MAX_JOBS, userJobs, count -> given.userLimit().setJobs(count));
        given.set(
                Setting.USER_MAX_CPUS,
                millis(userCpuMillis),
                cpu -> given.userLimit().setCpu(cpu));
        given.set(
                Setting.USER_MAX_MEMORY,
                bytes(userMemoryBytes),
                memory -> given.userLimit().setMemory(memory));
        given.set(
                Setting.USER_MAX_GPUS,
                millis(userGpuMillis),
                gpu -> given.userLimit().setGpu(gpu));
        given.set(
                Setting.DEFAULT_TIME_LIMIT,
                defaultTimeLimit,
                time -> settings.setDefaultTimeLimit(Durations.fromSeconds(time.toSeconds())));
        given.set(
                Setting.MAX_TIME_LIMIT,
                maxTimeLimit,
                time -> settings.setMaxTimeLimit(Durations.fromSeconds(time.toSeconds())));
        given.set(Setting.MAX_PRIORITY, maxPriority, settings::setMaxPriority);
        return given;
    }

    private static @Nullable String millis(@Nullable Integer amount) {
        return amount == null ? null : Quantities.formatMillis(amount);
    }

    private static @Nullable String bytes(@Nullable Long amount) {
        return amount == null ? null : Quantities.formatBytes(amount);
    }
}
