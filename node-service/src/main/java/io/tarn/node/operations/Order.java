package io.tarn.node.operations;

import io.tarn.api.v1.DisableAcceleratorRequest;
import io.tarn.api.v1.DrainNodesRequest;
import io.tarn.api.v1.EnableAcceleratorRequest;
import io.tarn.api.v1.Operation;
import io.tarn.api.v1.RebootNodesRequest;
import io.tarn.api.v1.ReplaceNodesRequest;
import io.tarn.api.v1.ResetNodesRequest;
import io.tarn.api.v1.ResumeNodesRequest;
import io.tarn.api.v1.UpgradeDriverRequest;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;
import io.tarn.kit.rules.Times;
import io.tarn.node.Comments;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What a caller asks for, whichever request it came in.
 *
 * @param asked the type and the settings, as the record will show them
 * @param waits whether jobs on the nodes are no reason to refuse
 */
@Rule
public record Order(
        Operation asked, List<String> nodes, boolean waits, Pace pace, Optional<Duration> deadline, String comment) {
    private static final Duration LONGEST_DEADLINE = Duration.ofDays(365);
    private static final Pattern DRIVER_VERSION = Pattern.compile("[0-9A-Za-z][0-9A-Za-z._+~-]{0,63}");

    /** How many nodes at a time: a number, or else a percentage. */
    record Pace(int count, int percent) {
        static final Pace ALL = new Pace(0, 100);

        static Pace of(boolean hasCount, int count, boolean hasPercent, int percent) {
            if (hasCount && hasPercent) {
                throw Refusal.invalid("maxCount", "and maxPercent both say how many nodes at a time: choose one.");
            }
            if (hasCount && count < 1) {
                throw Refusal.invalid("maxCount", "must be at least 1.");
            }
            if (hasPercent && (percent < 1 || percent > 100)) {
                throw Refusal.invalid("maxPercent", "must be from 1 to 100.");
            }
            return new Pace(count, percent);
        }

        int atOnce(int nodes) {
            return Math.max(1, count > 0 ? Math.min(count, nodes) : nodes * percent / 100);
        }
    }

    Operation.Type type() {
        return asked.getType();
    }

    /** Self-healing's, which does not wait for jobs. */
    public static Order automatic(Operation.Type type, String node) {
        return atOnce(draft(type, false, true).setAutomatic(true), List.of(node));
    }

    static Order of(ReplaceNodesRequest request) {
        return atOnce(draft(Operation.Type.REPLACE, request.getDrain(), request.getForce()), request.getNodesList());
    }

    static Order of(ResetNodesRequest request) {
        return new Order(
                draft(Operation.Type.RESET, request.getDrain(), request.getForce())
                        .setOs(request.getOs().strip())
                        .build(),
                request.getNodesList(),
                request.getDrain() || request.getForce(),
                Pace.of(request.hasMaxCount(), request.getMaxCount(), request.hasMaxPercent(), request.getMaxPercent()),
                Optional.empty(),
                "");
    }

    static Order of(RebootNodesRequest request) {
        return new Order(
                draft(Operation.Type.REBOOT, request.getDrain(), request.getForce())
                        .build(),
                request.getNodesList(),
                request.getDrain() || request.getForce(),
                Pace.ALL,
                Optional.empty(),
                "");
    }

    static Order of(UpgradeDriverRequest request) {
        if (!DRIVER_VERSION.matcher(request.getDriverVersion()).matches()) {
            throw Refusal.invalid(
                    "driverVersion",
                    "must be a version as the agent reports it, such as 580.95.05; "
                            + Refusal.quote(request.getDriverVersion()) + " is not.");
        }
        return new Order(
                draft(Operation.Type.DRIVER_UPGRADE, false, request.getForce())
                        .setDriverVersion(request.getDriverVersion())
                        .build(),
                request.getNodesList(),
                true,
                Pace.of(request.hasMaxCount(), request.getMaxCount(), request.hasMaxPercent(), request.getMaxPercent()),
                Optional.empty(),
                "");
    }

    static Order of(DrainNodesRequest request) {
        if (request.hasDeadline() && request.getForce()) {
            throw Refusal.invalid("deadline", "gives jobs time and force gives them none: choose one.");
        }
        return new Order(
                draft(Operation.Type.DRAIN, false, request.getForce()).build(),
                request.getNodesList(),
                true,
                Pace.ALL,
                request.hasDeadline()
                        ? Optional.of(Times.checked("deadline", request.getDeadline(), LONGEST_DEADLINE))
                        : Optional.empty(),
                Comments.checked(request.getComment()));
    }

    static Order of(ResumeNodesRequest request) {
        return atOnce(draft(Operation.Type.RESUME, false, false), request.getNodesList());
    }

    static Order of(DisableAcceleratorRequest request) {
        return atOnce(
                draft(Operation.Type.DISABLE_ACCELERATOR, false, request.getForce())
                        .setAccelerator(request.getAccelerator()),
                request.getNodesList());
    }

    static Order of(EnableAcceleratorRequest request) {
        return atOnce(
                draft(Operation.Type.ENABLE_ACCELERATOR, false, false).setAccelerator(request.getAccelerator()),
                request.getNodesList());
    }

    private static Order atOnce(Operation.Builder asked, List<String> nodes) {
        return new Order(asked.build(), nodes, true, Pace.ALL, Optional.empty(), "");
    }

    private static Operation.Builder draft(Operation.Type type, boolean drain, boolean force) {
        if (drain && force) {
            throw Refusal.invalid("drain", "waits for jobs and force interrupts them: choose one.");
        }
        return Operation.newBuilder().setType(type).setForce(force);
    }
}
