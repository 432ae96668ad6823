package io.tarn.node.machines;

import io.tarn.agent.v1.Host;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.rules.Rule;
import io.tarn.kit.rules.Sizes;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether an agent that holds a machine's credential is that machine. */
@Rule
public final class Identity {
    /** Three missed heartbeats. */
    private static final Duration STILL_THERE = Duration.ofSeconds(15);

    private static final int LARGEST_DESCRIPTION = 32 << 10;

    private Identity() {}

    /** The session that the machine has open. */
    public record OpenSession(String instance, Instant lastHeard) {}

    public static Host checked(Host host) {
        if (host.getSerializedSize() > LARGEST_DESCRIPTION) {
            throw Refusal.overLimit("bytes in a host's description", LARGEST_DESCRIPTION);
        }
        if (Stream.of(host.getOperatingSystem(), host.getDriverVersion(), host.getBootId())
                        .anyMatch(text -> text.indexOf(0) >= 0)
                || host.getAcceleratorsList().stream()
                        .anyMatch(each -> each.getUuid().indexOf(0) >= 0)) {
            throw Refusal.invalid("host", "must not contain a NUL character.");
        }
        if (host.getFingerprint().isEmpty()) {
            throw Refusal.invalid("host.fingerprint", "must be set.");
        }
        Sizes.checked("host.size", host.getSize());
        return host;
    }

    public static Decision<Host> recognise(String machine, Host enrolled, Host present) {
        if (!enrolled.getFingerprint().equals(present.getFingerprint())
                || enrolled.getSimulated() != present.getSimulated()) {
            return Decision.refuse(new Refusal(
                            Reason.MACHINE_CLONED,
                            "This agent's state is a copy of machine " + Refusal.quote(machine)
                                    + "'s. It must enrol afresh, with a join token.")
                    .with("machine", machine));
        }
        return Decision.accept(present);
    }

    /** An agent can replace its own session, or one that has gone quiet, but not another agent's. */
    public static Decision<String> admit(String machine, Optional<OpenSession> open, String instance, Instant now) {
        if (open.filter(other -> !other.instance().equals(instance)
                        && now.isBefore(other.lastHeard().plus(STILL_THERE)))
                .isPresent()) {
            return Decision.refuse(new Refusal(
                            Reason.MACHINE_IN_USE,
                            "Another agent is connected as machine " + Refusal.quote(machine) + ".")
                    .with("machine", machine));
        }
        return Decision.accept(instance);
    }
}
