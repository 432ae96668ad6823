package io.tarn.node.operations;

import static java.util.Objects.requireNonNull;

import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.Provision;
import io.tarn.api.v1.Accelerator;
import io.tarn.api.v1.Fault;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.Node;
import io.tarn.api.v1.NodeProgress;
import io.tarn.api.v1.Operation;
import io.tarn.kit.rules.Times;
import io.tarn.node.health.Devices;
import io.tarn.node.health.Faults;
import io.tarn.node.machines.MachineRow;
import io.tarn.node.machines.Spares;
import io.tarn.node.nodes.NodeRow;
import io.tarn.node.nodes.SeatRow;
import io.tarn.node.nodes.SeatedMachine;
import io.tarn.node.provisioning.ProvisioningRow;
import io.tarn.node.provisioning.Provisionings;
import io.tarn.node.provisioning.Verdict;
import io.tarn.node.runs.RunRow;
import java.util.List;
import java.util.Optional;

/** Carries out, in memory, the moves that {@link Steps} chooses for one node. */
final class Task {
    private final Worksite site;
    private final TaskRow row;
    private final Operation.Type type;
    private final Optional<SeatedMachine> seated;
    private final Provisionings provisionings;

    Task(Worksite site, TaskRow row, Provisionings provisionings) {
        this.site = site;
        this.row = row;
        this.type = site.operation.type;
        this.seated = Optional.ofNullable(site.nodes.get(row.nodeId));
        this.provisionings = provisionings;
    }

    /** Makes every move that can be made now. */
    void advance(boolean withdrawn) {
        boolean moved = false;
        while (row.state == Operation.State.RUNNING) {
            Steps.Move move = Steps.next(situation(withdrawn));
            if (move instanceof Steps.Move.Wait wait) {
                if (wait.interrupt()) {
                    site.interrupted.put(seated.orElseThrow().machine(), runsInTheWay());
                }
                break;
            }
            moved = true;
            if (move instanceof Steps.Move.Go go) {
                go(go.step());
            } else {
                stop(move);
            }
        }
        if (moved) {
            seated.filter(node -> !site.swaps.containsKey(node)).ifPresent(this::showOn);
            site.movedTasks.add(row);
        }
    }

    private Steps.Situation situation(boolean withdrawn) {
        Optional<Host> host = seated.map(node -> node.machine().host());
        return new Steps.Situation(
                type,
                row.step,
                withdrawn || seated.isEmpty(),
                site.operation.halted,
                row.turn < site.operation.finished + site.operation.maxCount,
                site.asked.getForce(),
                site.asked.hasDeadlineTime()
                        && !site.transaction.now().isBefore(Times.fromProto(site.asked.getDeadlineTime())),
                runsInTheWay().size(),
                seated.filter(node -> node.machine().stale).isPresent(),
                seated.map(node -> Faults.describe(node.faults().stream()
                                .filter(fault -> fault.getKind() != Fault.Kind.FLAPPING)
                                .toList()))
                        .orElse(""),
                spare(),
                host.filter(each -> provisionings.provisioner().can(Provision.Action.INSTALL_SYSTEM, each))
                        .isPresent(),
                host.filter(each -> !row.driverVersion.isEmpty() && !row.driverVersion.equals(each.getDriverVersion()))
                        .isPresent(),
                work().map(each ->
                                provisionings.judge(each, seated.orElseThrow().machine(), site.hearing))
                        .orElse(Verdict.PENDING),
                work().filter(ProvisioningRow::isQueued).isPresent());
    }

    private List<RunRow> runsInTheWay() {
        List<RunRow> all = seated.map(node -> site.runs.get(node.machine().id)).orElse(List.of());
        if (all.isEmpty() || type != Operation.Type.DISABLE_ACCELERATOR) {
            return all;
        }
        Optional<Accelerator> meant = Devices.named(seated.orElseThrow().accelerators(), row.accelerator);
        return all.stream()
                .filter(run -> meant.filter(run.holding()::mayUse).isPresent())
                .toList();
    }

    private Optional<ProvisioningRow> work() {
        return seated.map(node -> site.work.get(node.machine().id));
    }

    /** A held spare that has broken, has gone silent or cannot be wiped counts as none. */
    private Steps.Spare spare() {
        MachineRow held = site.heldSpares.get(row.id);
        if (held != null) {
            return !held.faults().isEmpty() || isStuck(held)
                    ? Steps.Spare.NONE
                    : held.heldReady && held.session != null ? Steps.Spare.PREPARED : Steps.Spare.HELD;
        }
        boolean free = seated.map(SeatedMachine::seat)
                .filter(seat -> site.freeSpares.containsKey(seat.flavor)
                        && freeSpares(seat).countOn(seat.cidr) > 0)
                .isPresent();
        return free ? Steps.Spare.FREE : Steps.Spare.NONE;
    }

    private boolean isStuck(MachineRow held) {
        return !held.heldReady
                && row.step == NodeProgress.Step.SWAPPING
                && site.hearing.hasWaited(row.stepTime, provisionings.timeForWork());
    }

    private Spares freeSpares(SeatRow seat) {
        return requireNonNull(site.freeSpares.get(seat.flavor));
    }

    private void go(NodeProgress.Step next) {
        if (row.step == NodeProgress.Step.WAITING_FOR_TURN) {
            seated.ifPresent(node -> takeEffect(node.node()));
        }
        if (row.step == NodeProgress.Step.WIPING) {
            seated.orElseThrow().node().prepared = true;
            seated.orElseThrow().node().forgetFlapping();
        }
        if (next == NodeProgress.Step.WAITING_FOR_SPARE) {
            releaseSpare();
        }
        endWork();
        row.step = next;
        row.stepTime = site.transaction.now();
        if (type == Operation.Type.REPLACE) {
            moveSpare(seated.orElseThrow());
        }
        Steps.actionOf(next).ifPresent(this::beginWork);
        if (next == NodeProgress.Step.DONE) {
            end(Operation.State.SUCCEEDED);
        }
    }

    private void stop(Steps.Move why) {
        if (why instanceof Steps.Move.Fail
                || work().filter(ProvisioningRow::isQueued).isPresent()) {
            endWork();
        }
        if (why instanceof Steps.Move.Fail failed) {
            row.failureCause = failed.cause();
        } else {
            seated.ifPresent(node -> undo(node.node()));
        }
        releaseSpare();
        end(why instanceof Steps.Move.Fail ? Operation.State.FAILED : Operation.State.CANCELLED);
    }

    private void end(Operation.State state) {
        row.state = state;
        row.endTime = site.transaction.now();
        site.operation.count(row, site.transaction.now());
    }

    private void takeEffect(NodeRow node) {
        switch (type) {
            case DRAIN -> node.paused = true;
            case RESUME -> {
                node.paused = false;
                node.comment = "";
                node.forgetFlapping();
            }
            case DISABLE_ACCELERATOR -> node.setInService(row.accelerator, false);
            case ENABLE_ACCELERATOR -> node.setInService(row.accelerator, true);
            default -> {}
        }
    }

    private void undo(NodeRow node) {
        if (type == Operation.Type.DRAIN) {
            node.paused = false;
        } else if (type == Operation.Type.DISABLE_ACCELERATOR) {
            node.setInService(row.accelerator, true);
        }
    }

    private void moveSpare(SeatedMachine node) {
        if (row.step == NodeProgress.Step.WAITING_FOR_JOBS) {
            MachineRow spare = freeSpares(node.seat()).take(node.seat().cidr).orElseThrow();
            spare.heldFor = row.id;
            spare.heldProject = node.seat().project;
            spare.comment = "It is held to replace node " + row.node + ".";
            row.newNode = spare.name;
            site.heldSpares.put(row.id, spare);
            site.changedSpares.add(spare);
        } else if (row.step == NodeProgress.Step.DONE) {
            site.swaps.put(node, requireNonNull(site.heldSpares.get(row.id)));
        }
    }

    private void releaseSpare() {
        row.newNode = "";
        Optional.ofNullable(site.heldSpares.remove(row.id)).ifPresent(spare -> {
            if (isStuck(spare)) {
                spare.become(Machine.State.QUARANTINED, "Its agent could not prepare it for a pool.");
                spare.announce(site.transaction, site.trace);
            } else {
                spare.become(Machine.State.SPARE, "");
            }
            site.changedSpares.add(spare);
        });
    }

    private void beginWork(Provision.Action action) {
        Provision.Builder order = Provision.newBuilder().setAction(action);
        if (action == Provision.Action.INSTALL_SYSTEM) {
            order.setOperatingSystem(row.operatingSystem);
        }
        if (action == Provision.Action.INSTALL_SYSTEM || action == Provision.Action.INSTALL_DRIVER) {
            order.setDriverVersion(row.driverVersion);
        }
        site.newWork.add(new ProvisioningRow(
                seated.orElseThrow().machine(), order.build(), row.operationId, row.id, site.transaction.now()));
    }

    private void endWork() {
        work().ifPresent(ended -> {
            site.work.remove(ended.machineId);
            site.endedWork.add(ended);
        });
    }

    private void showOn(SeatedMachine each) {
        boolean running = row.state == Operation.State.RUNNING;
        each.node().operationId = running ? row.operationId : null;
        each.node().activity = running ? Steps.stateAt(type, row.step) : Node.State.STATE_UNSPECIFIED;
        each.node().doing = running ? Wording.doing(type, row.step) : "";
        site.changedNodes.add(each);
    }
}
