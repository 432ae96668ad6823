package io.tarn.event.sizing;

import io.tarn.kit.rules.Rule;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Whether runs show all that a job needs. Any run can prove that it needs more; less takes one that did its work. */
@Rule
final class Evidence {
    static final int SHORTEST_SECONDS = 10;
    /** A run that failed or was stopped after this long has shown what it uses. */
    static final int SETTLED_SECONDS = 600;

    private Evidence() {}

    /**
     * Why the first run cannot support a smaller request. Empty if it can, or another that is long enough to stand for it.
     *
     * @param measured whether the resource's use is known for a run
     * @param exact whether it is known however short the run was
     */
    static Optional<String> lacking(List<Run> runs, Predicate<Run> measured, Predicate<Run> exact) {
        double longEnough = Math.max(SETTLED_SECONDS, runs.get(0).seconds());
        return runs.stream()
                        .anyMatch(run -> run.seconds() >= longEnough
                                && flaw(run, measured, exact).isEmpty())
                ? Optional.empty()
                : flaw(runs.get(0), measured, exact);
    }

    private static Optional<String> flaw(Run run, Predicate<Run> measured, Predicate<Run> exact) {
        if (run.stage() == Run.Stage.RUNNING) {
            return Optional.of("it is still running");
        }
        if (!run.shown().hasUsed()) {
            return Optional.of("it was not measured");
        }
        if (run.stage() == Run.Stage.CUT_SHORT && run.seconds() < SETTLED_SECONDS) {
            return Optional.of("it failed or was stopped early");
        }
        if (run.seconds() < SHORTEST_SECONDS && !(measured.test(run) && exact.test(run))) {
            return Optional.of("it ran for under " + SHORTEST_SECONDS + " seconds");
        }
        return measured.test(run) ? Optional.empty() : Optional.of("it was not measured");
    }
}
