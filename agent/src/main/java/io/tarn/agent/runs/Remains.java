package io.tarn.agent.runs;

import io.tarn.agent.containers.RunContainer;
import io.tarn.agent.journal.Entry;
import io.tarn.agent.keeper.Request;
import io.tarn.agent.limits.RunCgroups;

/** What has to be cleared away if a run's keeper has died. */
final class Remains {
    private Remains() {}

    static Request of(Entry run) {
        Request request =
                new Request().withAll("cgroup", RunCgroups.among(run.values()).all());
        RunContainer.among(run.values()).ifPresent(container -> container.addTo(request));
        return request;
    }
}
