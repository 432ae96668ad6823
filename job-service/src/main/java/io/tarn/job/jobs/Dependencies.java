package io.tarn.job.jobs;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tarn.api.v1.Job;
import io.tarn.api.v1.JobDependency;
import io.tarn.api.v1.SubmitJobRequest;
import io.tarn.kit.rules.Rule;
import io.tarn.scheduler.model.Wait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Which of a pool's jobs and arrays wait for which others. An array waits as one. Not thread-safe. */
@Rule
final class Dependencies {
    private static final int MOST_NAMED = 3;

    private final Map<String, List<JobDependency>> unmet = new HashMap<>();
    private final Map<String, Set<String>> waitersByTarget = new HashMap<>();
    /** For those that can never start, why. */
    private final Map<String, String> doomed = new HashMap<>();
    /** Those whose jobs have yet to be told of a change. */
    private final Set<String> due = new LinkedHashSet<>();

    /** Without repeats, and each with its condition. */
    static List<JobDependency> of(SubmitJobRequest request) {
        return request.getDependenciesList().stream()
                .map(asked -> asked.getAfter() == JobDependency.After.AFTER_UNSPECIFIED
                        ? asked.toBuilder()
                                .setAfter(JobDependency.After.SUCCESS)
                                .build()
                        : asked)
                .distinct()
                .toList();
    }

    void add(String waiter, List<JobDependency> dependencies) {
        unmet.put(waiter, new ArrayList<>(dependencies));
        dependencies.forEach(dependency -> waitersByTarget
                .computeIfAbsent(dependency.getJob(), target -> new LinkedHashSet<>())
                .add(waiter));
    }

    /** Tells those that wait for a job or an array how far it has come. */
    void update(String target, Progress progress) {
        for (String waiter : waitersByTarget.getOrDefault(target, Set.of())) {
            for (Iterator<JobDependency> own = requireNonNull(unmet.get(waiter)).iterator(); own.hasNext(); ) {
                JobDependency dependency = own.next();
                if (!dependency.getJob().equals(target)) {
                    continue;
                }
                if (progress.meets(dependency.getAfter())) {
                    own.remove();
                    due.add(waiter);
                } else if (progress.rulesOut(dependency.getAfter())) {
                    doomed.putIfAbsent(waiter, neverMet(target, progress));
                    due.add(waiter);
                }
            }
        }
        if (progress.ended()) {
            waitersByTarget.remove(target);
        }
    }

    private static String neverMet(String target, Progress progress) {
        return "Its dependency can no longer be met: job " + target
                + (progress.flawed() ? " did not succeed." : " succeeded, and it waited for that to fail.");
    }

    /** For one that waits no more, or has ended. Returns whether it was waiting. */
    boolean forget(String waiter) {
        List<JobDependency> own = unmet.remove(waiter);
        if (own == null) {
            return false;
        }
        own.forEach(dependency -> waitersByTarget.computeIfPresent(
                dependency.getJob(),
                (target, waiters) -> waiters.remove(waiter) && waiters.isEmpty() ? null : waiters));
        doomed.remove(waiter);
        due.remove(waiter);
        return true;
    }

    boolean hasDue() {
        return !due.isEmpty();
    }

    /** The first few of those whose jobs must be cancelled, let start, or given a new reason. */
    List<String> due(int most) {
        return due.stream().limit(most).toList();
    }

    /** Takes one off those that are due. Returns why it can never start, if that is so. */
    Optional<String> take(String waiter) {
        due.remove(waiter);
        return Optional.ofNullable(doomed.get(waiter));
    }

    List<JobDependency> unmet(String waiter) {
        return List.copyOf(unmet.getOrDefault(waiter, List.of()));
    }

    /** What some job or array waits for. */
    Set<String> targets() {
        return Set.copyOf(waitersByTarget.keySet());
    }

    static Wait waitFor(List<JobDependency> unmet) {
        String named = unmet.stream()
                .limit(MOST_NAMED)
                .map(dependency -> "job " + dependency.getJob() + " to "
                        + switch (dependency.getAfter()) {
                            case FAILURE -> "fail";
                            case ANY -> "end";
                            default -> "succeed";
                        })
                .collect(joining(" and "));
        int more = unmet.size() - MOST_NAMED;
        return new Wait(Job.WaitCause.DEPENDENCY, "waits for " + named + (more > 0 ? ", and " + more + " more" : ""));
    }
}
