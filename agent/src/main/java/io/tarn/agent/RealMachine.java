package io.tarn.agent;

import io.tarn.agent.health.Monitor;
import io.tarn.agent.runs.ProcessWorkload;
import io.tarn.agent.session.Loop;
import io.tarn.agent.session.Machine;
import io.tarn.agent.v1.Health;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.Provision;
import io.tarn.agent.v1.Provisioned;
import io.tarn.api.v1.Reading;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** The host that the agent runs on. Confined to the agent's loop. */
final class RealMachine implements Machine {
    private final Loop loop;
    private final ProcessWorkload workload;
    private final Monitor monitor;
    private final MachineMeter meter;
    private Runnable changed = () -> {};
    private String latestStep = "";
    private Provisioned lastProvisioned = Provisioned.getDefaultInstance();

    RealMachine(Loop loop, ProcessWorkload workload, Monitor monitor, MachineMeter meter) {
        this.loop = loop;
        this.workload = workload;
        this.monitor = monitor;
        this.meter = meter;
    }

    /** Before the session starts. It is called on the loop. */
    void onChange(Runnable listener) {
        changed = listener;
        monitor.onChange(() -> loop.execute(listener::run));
    }

    @Override
    public Host host() {
        return monitor.latest().host();
    }

    @Override
    public Health health() {
        return monitor.latest().health();
    }

    @Override
    public CompletableFuture<Reading> read(Duration patience) {
        return meter.read(patience);
    }

    @Override
    public Provisioned lastProvisioned() {
        return lastProvisioned;
    }

    @Override
    public void provision(Provision step) {
        if (step.getId().equals(latestStep)) {
            return;
        }
        latestStep = step.getId();
        Provisioned.Builder outcome = Provisioned.newBuilder().setId(step.getId());
        if (step.getAction() != Provision.Action.WIPE) {
            finish(outcome.setFailure("A real machine's agent cannot do " + step.getAction() + "."));
            return;
        }
        var unused = workload.wipe(project -> true)
                .thenCompose(wiped -> monitor.measure())
                .whenComplete((measured, failure) -> loop.execute(() -> finish(
                        failure == null
                                ? outcome.setHost(host()).setHealth(health())
                                : outcome.setFailure(describe(failure)))));
    }

    private static String describe(Throwable wrapped) {
        return "The machine cannot be wiped and measured: "
                + Objects.requireNonNullElse(wrapped.getCause(), wrapped).getMessage();
    }

    private void finish(Provisioned.Builder outcome) {
        if (outcome.getId().equals(latestStep)) {
            lastProvisioned = outcome.build();
            changed.run();
        }
    }
}
