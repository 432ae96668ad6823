package io.tarn.node.operations;

import static java.util.stream.Collectors.joining;

import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.Provision;
import io.tarn.api.v1.Accelerator;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.Operation;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Decision;
import io.tarn.kit.rules.Rule;
import io.tarn.node.health.Devices;
import io.tarn.node.provisioning.Provisioner;
import io.tarn.node.provisioning.Systems;
import io.tarn.node.runs.Holding;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Whether an operation may begin, and what it is to make of each node. It takes all of its nodes or none. */
@Rule
record Admission(Provisioner provisioner, ReplacementQuota quota) {
    private static final int JOBS_NAMED = 20;

    /** The kinds of operation that bar each kind while they run anywhere in the pool. */
    private static final Map<Operation.Type, List<Operation.Type>> BARRED_BY = Map.of(
            Operation.Type.REPLACE, List.of(Operation.Type.RESET),
            Operation.Type.RESET, List.of(Operation.Type.REPLACE, Operation.Type.DRIVER_UPGRADE),
            Operation.Type.DRIVER_UPGRADE, List.of(Operation.Type.RESET, Operation.Type.DRIVER_UPGRADE));

    /** The running operations are by id. The driver version is empty until an upgrade has given the pool one. */
    record PoolFacts(Map<String, Operation.Type> running, ReplacementQuota.Use replacements, String driverVersion) {}

    /** The operation is empty if it is in none. The systems are its flavor's. */
    record NodeFacts(
            String name,
            Node.State state,
            String operation,
            boolean silent,
            Host host,
            List<Accelerator> accelerators,
            List<String> systems,
            List<Holding> runs) {}

    /** What one node is to end up with, or which of its accelerators is meant; each empty where it does not apply. */
    record Goal(String operatingSystem, String driverVersion, String accelerator) {
        static final Goal NONE = new Goal("", "", "");
    }

    /** The goals are in the order of the nodes. The jobs are those that it would wait for or interrupt. */
    record Plan(List<Goal> goals, List<String> jobs) {}

    Decision<Plan> decide(Order order, PoolFacts pool, List<NodeFacts> nodes) {
        try {
            return Decision.accept(plan(order, pool, nodes));
        } catch (Refusal refusal) {
            return Decision.refuse(refusal);
        }
    }

    private Plan plan(Order order, PoolFacts pool, List<NodeFacts> nodes) {
        requireNoRival(order.type(), pool);
        nodes.forEach(node -> requireFree(order.type(), node, pool));
        nodes.forEach(node -> requireFit(order.type(), node));
        List<Goal> goals = nodes.stream().map(node -> goal(order, node, pool)).toList();
        if (order.type() == Operation.Type.REPLACE) {
            quota.check(pool.replacements(), nodes.size()).ifPresent(refusal -> {
                throw refusal;
            });
        }
        List<String> jobs = nodes.stream()
                .flatMap(node -> node.runs().stream().filter(run -> isHit(order, node, run)))
                .map(Holding::jobId)
                .distinct()
                .toList();
        if (!order.waits() && !jobs.isEmpty()) {
            String named = jobs.stream().limit(JOBS_NAMED).collect(joining(", "));
            String more = jobs.size() > JOBS_NAMED ? " and " + (jobs.size() - JOBS_NAMED) + " more" : "";
            throw new Refusal(
                            Reason.NODE_HAS_JOBS,
                            "Jobs are running on the nodes: " + named + more
                                    + ". Say drain to wait for them, or force to interrupt them.")
                    .with("jobs", named)
                    .with("jobCount", jobs.size());
        }
        return new Plan(goals, jobs);
    }

    private static void requireNoRival(Operation.Type type, PoolFacts pool) {
        pool.running().forEach((id, rival) -> {
            if (BARRED_BY.getOrDefault(type, List.of()).contains(rival)) {
                throw new Refusal(
                                Reason.valueOf(rival + "_IN_PROGRESS"),
                                "A %s is running in this pool, and bars a %s. Wait for operation %s, or cancel it."
                                        .formatted(Wording.noun(rival), Wording.noun(type), id))
                        .with("operation", id);
            }
        });
    }

    private static void requireFree(Operation.Type type, NodeFacts node, PoolFacts pool) {
        Operation.Type other = pool.running().get(node.operation());
        if (node.state() == Node.State.DELETING) {
            throw about(node, Reason.NODE_BUSY, "is leaving the pool.");
        }
        if (other != null && !(type == Operation.Type.RESUME && other == Operation.Type.DRAIN)) {
            throw about(
                            node,
                            Reason.NODE_BUSY,
                            "is in another operation, a %s. Wait for operation %s, or cancel it."
                                    .formatted(Wording.noun(other), node.operation()))
                    .with("operation", node.operation());
        }
    }

    private static void requireFit(Operation.Type type, NodeFacts node) {
        boolean frozen = node.state() == Node.State.FROZEN;
        boolean unfit = switch (type) {
            case RESET -> node.state() != Node.State.AVAILABLE;
            case DRIVER_UPGRADE -> frozen || node.silent();
            case REPLACE, REBOOT -> frozen;
            default -> false;
        };
        if (unfit) {
            String advice = switch (node.state()) {
                case FROZEN -> "Renew the pool first.";
                case ABNORMAL -> "Reboot or replace it.";
                default -> "Only an AVAILABLE node can have one.";
            };
            throw about(
                            node,
                            Reason.NODE_NOT_AVAILABLE,
                            "is %s, and cannot have a %s. %s".formatted(node.state(), Wording.noun(type), advice))
                    .with("state", node.state());
        }
    }

    private Goal goal(Order order, NodeFacts node, PoolFacts pool) {
        return switch (order.type()) {
            case RESET -> {
                requireAble(Provision.Action.WIPE, node);
                String driver = pool.driverVersion().isEmpty() ? node.host().getDriverVersion() : pool.driverVersion();
                yield new Goal(
                        system(order.asked().getOs(), node), node.accelerators().isEmpty() ? "" : driver, "");
            }
            case REBOOT -> {
                requireAble(Provision.Action.REBOOT, node);
                yield Goal.NONE;
            }
            case DRIVER_UPGRADE -> {
                requireAble(Provision.Action.INSTALL_DRIVER, node);
                if (node.accelerators().isEmpty()) {
                    throw Refusal.invalid(
                            "nodes", "must have accelerators, and " + Refusal.quote(node.name()) + " has none.");
                }
                yield new Goal("", order.asked().getDriverVersion(), "");
            }
            case DISABLE_ACCELERATOR, ENABLE_ACCELERATOR -> new Goal("", "", Devices.key(accelerator(order, node)));
            default -> Goal.NONE;
        };
    }

    private void requireAble(Provision.Action action, NodeFacts node) {
        if (!provisioner.can(action, node.host())) {
            throw noProgram(action, node);
        }
        if (node.host().getBootId().isEmpty()) {
            throw about(
                    node,
                    Reason.NODE_NOT_AVAILABLE,
                    "has an agent that is too old to show that this was done. Upgrade the agent.");
        }
    }

    private String system(String asked, NodeFacts node) {
        List<String> offered = provisioner.offeredSystems(node.host(), node.systems());
        Optional<String> listed =
                offered.stream().filter(asked::equalsIgnoreCase).findFirst();
        if (listed.isPresent()
                || asked.isEmpty()
                || Systems.isShownBy(asked, node.host().getOperatingSystem())) {
            return listed.orElse(offered.get(0));
        }
        if (node.systems().stream().anyMatch(asked::equalsIgnoreCase)) {
            throw noProgram(Provision.Action.INSTALL_SYSTEM, node);
        }
        throw Refusal.invalid(
                "os",
                "must be one that node %s is offered: %s. %s is not."
                        .formatted(
                                Refusal.quote(node.name()),
                                offered.stream().map(Refusal::quote).collect(joining(", ")),
                                Refusal.quote(asked)));
    }

    private static Accelerator accelerator(Order order, NodeFacts node) {
        String asked = order.asked().getAccelerator();
        return Devices.named(node.accelerators(), asked.strip())
                .orElseThrow(() -> Refusal.invalid(
                        "accelerator",
                        "must be an index or a UUID on node %s, which has %d accelerators; %s is not."
                                .formatted(
                                        Refusal.quote(node.name()),
                                        node.accelerators().size(),
                                        Refusal.quote(asked))));
    }

    private static boolean isHit(Order order, NodeFacts node, Holding run) {
        return switch (order.type()) {
            case RESUME, ENABLE_ACCELERATOR -> false;
            case DISABLE_ACCELERATOR -> run.mayUse(accelerator(order, node));
            case DRIVER_UPGRADE ->
                !node.host().getDriverVersion().equals(order.asked().getDriverVersion());
            default -> true;
        };
    }

    private static Refusal noProgram(Provision.Action action, NodeFacts node) {
        String setting = "TARN_PROVISIONER_" + action;
        return about(
                        node,
                        Reason.NO_PROVISIONER,
                        "needs a provisioning program for this, and the installation has none. Its operator can set "
                                + setting + ".")
                .with("setting", setting);
    }

    private static Refusal about(NodeFacts node, Reason reason, String what) {
        return new Refusal(reason, "Node " + Refusal.quote(node.name()) + " " + what).with("node", node.name());
    }
}
