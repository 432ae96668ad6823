package io.tarn.agent;

import io.tarn.agent.runs.ProcessWorkload;
import io.tarn.agent.session.Loop;
import io.tarn.agent.session.Machine;
import io.tarn.agent.v1.Health;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.Provision;
import io.tarn.agent.v1.Provisioned;

/** The host that the agent runs on. Confined to the agent's loop. */
final class RealMachine implements Machine {
    private final Loop loop;
    private final ProcessWorkload workload;
    private final Host host;
    private Runnable changed = () -> {};
    private String stepUnderWay = "";
    private Provisioned lastProvisioned = Provisioned.getDefaultInstance();

    RealMachine(Loop loop, ProcessWorkload workload, Host host) {
        this.loop = loop;
        this.workload = workload;
        this.host = host;
    }

    void tell(Runnable changed) {
        this.changed = changed;
    }

    @Override
    public Host host() {
        return host;
    }

    @Override
    public Health health() {
        return Health.getDefaultInstance();
    }

    @Override
    public Provisioned lastProvisioned() {
        return lastProvisioned;
    }

    @Override
    public void provision(Provision step) {
        if (step.getId().equals(stepUnderWay)) {
            return;
        }
        stepUnderWay = step.getId();
        Provisioned.Builder outcome = Provisioned.newBuilder().setId(step.getId());
        if (step.getAction() != Provision.Action.WIPE) {
            finish(outcome.setFailure("A real machine's agent cannot do " + step.getAction() + "."));
            return;
        }
        var unused = workload.wipe(project -> true)
                .whenComplete((done, failure) -> loop.execute(() -> finish(
                        failure == null
                                ? outcome.setHost(host)
                                : outcome.setFailure("The wipe failed: " + failure.getMessage()))));
    }

    private void finish(Provisioned.Builder outcome) {
        if (outcome.getId().equals(stepUnderWay)) {
            lastProvisioned = outcome.build();
            changed.run();
        }
    }
}
