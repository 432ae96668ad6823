package io.tarn.agent.simulation;

import static java.util.stream.Collectors.toSet;

import io.tarn.agent.v1.Health;
import io.tarn.agent.v1.Host;
import io.tarn.agent.v1.Provision.Action;
import io.tarn.api.v1.Accelerator;
import io.tarn.api.v1.Fault;
import io.tarn.api.v1.Fault.Kind;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The orders that stand for one simulated machine, and what follows from them. */
record Troubles(List<Order> orders) {
    static final Troubles NONE = new Troubles(List.of());

    private static final Duration USUAL_STEP_TIME = Duration.ofSeconds(1);

    /** Why a machine with this hardware cannot take the order, to follow the machine's name. */
    static Optional<String> objection(Order order, Host enrolled) {
        int count = enrolled.getAcceleratorsCount();
        if (order instanceof Order.Fault fault
                && (fault.accelerator() != null || fault.kind() == Kind.DEVICE_MISSING)
                && fault.index() >= count) {
            return Optional.of(
                    count == 0
                            ? "has no accelerators."
                            : "has no accelerator " + fault.index() + ": its last is " + (count - 1) + ".");
        }
        return Optional.empty();
    }

    Troubles after(Order order) {
        if (order instanceof Order.Revive) {
            return without(standing -> !(standing instanceof Order.Slow));
        }
        if (order instanceof Order.Reboot) {
            return without(standing -> standing instanceof Order.Fault fault && !fault.persistent());
        }
        Troubles others = without(standing -> subject(standing).equals(subject(order)));
        return new Troubles(
                Stream.concat(others.orders.stream(), Stream.of(order)).toList());
    }

    boolean isSilent() {
        return orders.contains(new Order.Silence());
    }

    Duration stepTime() {
        return all(Order.Slow.class).map(Order.Slow::stepTime).findAny().orElse(USUAL_STEP_TIME);
    }

    Optional<Order.Fail> failureOf(Action step) {
        return all(Order.Fail.class).filter(fail -> fail.step() == step).findAny();
    }

    Set<Integer> missingAccelerators() {
        return all(Order.Fault.class)
                .filter(fault -> fault.kind() == Kind.DEVICE_MISSING)
                .map(Order.Fault::index)
                .collect(toSet());
    }

    /** Like a real agent, it says nothing of an accelerator that was already gone when the machine booted. */
    Health health(Host enrolled, Host booted) {
        Set<String> present =
                booted.getAcceleratorsList().stream().map(Accelerator::getUuid).collect(toSet());
        return Health.newBuilder()
                .addAllFaults(all(Order.Fault.class)
                        .map(fault -> describe(fault, enrolled))
                        .filter(fault -> fault.getAccelerator().isEmpty() || present.contains(fault.getAccelerator()))
                        .toList())
                .build();
    }

    private static Fault describe(Order.Fault order, Host enrolled) {
        Fault.Builder fault = Fault.newBuilder().setKind(order.kind());
        String device = "A device";
        if ((order.kind() == Kind.DEVICE_FAULT || order.kind() == Kind.DEVICE_MISSING)
                && order.index() < enrolled.getAcceleratorsCount()) {
            fault.setAccelerator(enrolled.getAccelerators(order.index()).getUuid());
            device = "Accelerator " + order.index();
        }
        String what = switch (order.kind()) {
            case DEVICE_MISSING -> device + " has gone missing";
            case DISK_FULL -> "The disk is full";
            case CHECK_FAILED -> "A check failed";
            default -> device + " has a fault";
        };
        return fault.setMessage(what + " (simulated).").build();
    }

    /** An order takes the place of an earlier one with the same subject. */
    private static Object subject(Order order) {
        if (order instanceof Order.Fault fault) {
            return List.of(fault.kind(), fault.index());
        }
        return order instanceof Order.Fail fail ? fail.step() : order.getClass();
    }

    private Troubles without(Predicate<Order> dropped) {
        return new Troubles(orders.stream().filter(dropped.negate()).toList());
    }

    private <T extends Order> Stream<T> all(Class<T> type) {
        return orders.stream().filter(type::isInstance).map(type::cast);
    }
}
