package io.tarn.event.sizing;

import io.tarn.api.v1.RunUsage;
import io.tarn.api.v1.RunUsage.AcceleratorUse;
import io.tarn.contracts.Quantities;
import io.tarn.kit.rules.Rule;
import java.util.List;
import java.util.Optional;

/** Whether a job can do with fewer accelerators, a share of one, or none. */
@Rule
final class AcceleratorAdvice {
    /** A driver keeps a little of an unused device's memory. A program that opens the device takes more. */
    static final long UNTOUCHED_BYTES = 256L << 20;

    private static final double HEADROOM = 1.2;
    private static final int WHOLE = 1000;
    private static final int SHARE_STEP = 250;

    private AcceleratorAdvice() {}

    /** As {@link Advisor#advise}. Empty if the job asked for none, and no run like it used any. */
    static Optional<Suggestion> of(List<Run> runs) {
        int asked = runs.get(0).asked().getAcceleratorMillis();
        // What a shared device showed may have been others' use: it is no ground for more, but it does bar less.
        int next = runs.stream()
                .mapToInt(run ->
                        Math.min(need(run.used()), Math.max(asked, run.asked().getAcceleratorMillis())))
                .max()
                .orElse(0);
        String request = "asked " + Quantities.formatMillis(asked) + (asked > 0 && asked <= WHOLE ? " GPU" : " GPUs");
        if (next > asked) {
            return Optional.of(Suggestion.change(
                    asked, next, request + ", but a run like it used more", Quantities.formatMillis(next)));
        }
        if (asked == 0) {
            return Optional.empty();
        }
        return Optional.of(Evidence.lacking(runs, AcceleratorAdvice::wasMeasured, run -> false)
                .map(why -> Suggestion.none(asked, why))
                .orElseGet(() -> judge(runs, asked, next, request)));
    }

    private static Suggestion judge(List<Run> runs, int asked, int next, String request) {
        String unused = asked > WHOLE
                ? "held " + asked / WHOLE + " GPUs and never used them"
                : "held " + (asked < WHOLE ? "a share of " : "") + "a GPU and never used it";
        if (next == 0) {
            return Suggestion.change(asked, 0, unused, "none");
        }
        if (asked < WHOLE && next == asked && runs.stream().anyMatch(run -> need(run.used()) > asked)) {
            return Suggestion.none(asked, "its use of a shared GPU cannot be told from other jobs'");
        }
        double load = runs.stream().mapToDouble(run -> load(run.used())).max().orElse(0);
        boolean neverBusy = runs.stream()
                .flatMap(run -> run.used().getAcceleratorsList().stream())
                .allMatch(device -> device.getUtilizationPercent().getPeak() == 0);
        String finding = (neverBusy ? unused + " but for memory" : request) + ", peak "
                + Quantities.formatMillis((long) Math.ceil(load * 100 - 1e-9) * 10);
        return next == asked
                ? Suggestion.keep(asked, finding)
                : Suggestion.change(asked, next, finding, Quantities.formatMillis(next));
    }

    /** Each of its devices, for at least half of its time. */
    private static boolean wasMeasured(Run run) {
        List<AcceleratorUse> devices = run.used().getAcceleratorsList();
        return !devices.isEmpty()
                && devices.size() * WHOLE >= run.asked().getAcceleratorMillis()
                && devices.stream()
                        .allMatch(device ->
                                device.hasUtilizationPercent() && device.getMeasuredSeconds() >= run.seconds() / 2);
    }

    /** In thousandths: whole devices, or quarters of one if it used no second. */
    static int need(RunUsage used) {
        long touched = used.getAcceleratorsList().stream()
                .filter(AcceleratorAdvice::wasTouched)
                .count();
        int step = touched > 1 ? WHOLE : SHARE_STEP;
        return (int) Math.min(touched * WHOLE, (long) Math.ceil(load(used) * HEADROOM * WHOLE / step) * step);
    }

    /** How many devices its peaks would fill, were they all at once. What is not known of a device fills it. */
    static double load(RunUsage used) {
        return used.getAcceleratorsList().stream()
                .filter(AcceleratorAdvice::wasTouched)
                .mapToDouble(device ->
                        device.hasUtilizationPercent() && device.hasMemoryBytes() && device.getMemoryTotalBytes() > 0
                                ? Math.max(
                                        Run.sane(device.getUtilizationPercent().getPeak()) / 100,
                                        Run.sane(device.getMemoryBytes().getPeak()) / device.getMemoryTotalBytes())
                                : 1)
                .map(load -> Math.min(load, 1))
                .sum();
    }

    private static boolean wasTouched(AcceleratorUse device) {
        return device.getUtilizationPercent().getPeak() > 0
                || device.getMemoryBytes().getPeak() > UNTOUCHED_BYTES;
    }
}
