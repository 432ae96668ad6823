package io.tarn.node.provisioning;

import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.Provision;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;
import io.tarn.node.health.Hearing;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Whether something has been done to a machine. Only what its agent reports afterwards can show that it has. */
@Rule
public sealed interface Verdict {
    Verdict PENDING = new Pending();
    Verdict DONE = new Done();

    record Pending() implements Verdict {}

    record Done() implements Verdict {}

    record Failed(String cause) implements Verdict {}

    /**
     * What was asked, and what has been heard since.
     *
     * @param bootId the machine's when it was asked
     * @param answerTime when the program exited, or the agent answered
     * @param failure what went wrong by their word; empty if nothing did
     */
    record Attempt(
            Provision order,
            boolean byProgram,
            String bootId,
            Instant startTime,
            Optional<Instant> answerTime,
            String failure) {}

    /** The machine as its agent last described it. */
    record Witness(Host host, boolean connected, boolean stale, boolean lost) {}

    /** How long the work itself may take, and how long the agent's report after it. */
    record Patience(Duration forWork, Duration forReport) {
        static final Patience SIMULATED = new Patience(Duration.ofSeconds(60), Duration.ofSeconds(60));
    }

    /** Waiting counts only while the gateway is heard, as no agent can report without it. */
    static Verdict of(Attempt attempt, Witness machine, Patience real, Hearing hearing) {
        if (!attempt.failure().isEmpty()) {
            return new Failed(attempt.failure());
        }
        Optional<String> lack =
                machine.connected() ? lack(attempt, machine.host()) : Optional.of("its agent has not come back");
        if (attempt.answerTime().isPresent() && lack.isEmpty()) {
            return DONE;
        }
        boolean simulated = machine.host().getSimulated();
        if (!attempt.byProgram() && (simulated ? machine.stale() : machine.lost())) {
            return new Failed("Its agent has gone silent.");
        }
        Patience patience = simulated ? Patience.SIMULATED : real;
        if (attempt.answerTime().isPresent()) {
            return hearing.hasWaited(attempt.answerTime().get(), patience.forReport())
                    ? new Failed("The work was said to be done, but after %d seconds %s."
                            .formatted(patience.forReport().toSeconds(), lack.orElseThrow()))
                    : PENDING;
        }
        // A program's own time-out ends it, and that comes as an answer.
        return !attempt.byProgram() && hearing.hasWaited(attempt.startTime(), patience.forWork())
                ? new Failed(
                        "Its agent did not finish within " + patience.forWork().toSeconds() + " seconds.")
                : PENDING;
    }

    private static Optional<String> lack(Attempt attempt, Host host) {
        Provision order = attempt.order();
        boolean boots =
                order.getAction() == Provision.Action.REBOOT || order.getAction() == Provision.Action.INSTALL_SYSTEM;
        if (boots && (host.getBootId().isEmpty() || host.getBootId().equals(attempt.bootId()))) {
            return Optional.of("the machine has not booted again");
        }
        if (order.getAction() == Provision.Action.INSTALL_SYSTEM
                && !Systems.isShownBy(order.getOperatingSystem(), host.getOperatingSystem())) {
            return Optional.of("its agent reports the system " + Refusal.quote(host.getOperatingSystem()) + ", not "
                    + Refusal.quote(order.getOperatingSystem()));
        }
        if (order.getAction() == Provision.Action.INSTALL_DRIVER
                && !order.getDriverVersion().equals(host.getDriverVersion())) {
            return Optional.of("its agent reports the driver " + Refusal.quote(host.getDriverVersion()) + ", not "
                    + Refusal.quote(order.getDriverVersion()));
        }
        return Optional.empty();
    }
}
