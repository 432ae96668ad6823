package io.tarn.agent.simulation;

import io.tarn.agent.AgentException;
import io.tarn.agent.host.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/**
 * Carries orders from a command to the simulator, through its private folder. An order is a file of its words and then
 * its machines' names, a line each. The simulator deletes it when it has dealt with it, having first written any refusal
 * beside it.
 */
final class Orders {
    private static final String ORDER = ".order";
    private static final Duration POLL = Duration.ofMillis(20);

    private final Path simulator;
    private final Path folder;

    Orders(Path simulator) {
        this.simulator = simulator;
        this.folder = simulator.resolve("orders");
    }

    void give(Order order, List<String> machineNames, Duration patience) throws IOException, InterruptedException {
        if (SimulatedEnrolment.machinesIn(simulator).isEmpty()) {
            throw new AgentException(notHere(machineNames.get(0)));
        }
        Path file = Disk.createFolders(folder, Disk.PRIVATE)
                .resolve(System.currentTimeMillis() + "-" + UUID.randomUUID() + ORDER);
        Disk.replace(file, order.words() + "\n" + String.join("\n", machineNames));
        long deadline = System.nanoTime() + patience.toNanos();
        while (Files.exists(file)) {
            if (System.nanoTime() - deadline > 0 && Files.deleteIfExists(file)) {
                throw new AgentException("The simulator in " + simulator + " has not taken the order in "
                        + patience.toSeconds() + " s. See whether it is running, and has these machines.");
            }
            Thread.sleep(POLL.toMillis());
        }
        if (Files.exists(refusalOf(file))) {
            String why = Files.readString(refusalOf(file));
            Files.delete(refusalOf(file));
            throw new AgentException(why);
        }
    }

    /** Oldest first. */
    List<Path> waiting() throws IOException {
        return Disk.list(folder).stream()
                .filter(file -> file.toString().endsWith(ORDER))
                .sorted()
                .toList();
    }

    /** Leaves the order waiting while it may be meant for a machine that has not learnt its name yet. */
    void carryOut(Path file, Collection<SimulatedMachine> machines) throws IOException, InterruptedException {
        Map<String, SimulatedMachine> byName = new HashMap<>();
        machines.forEach(machine -> byName.put(machine.name(), machine));
        try {
            List<String> lines = Files.readAllLines(file);
            List<String> names = lines.stream().skip(1).distinct().toList();
            Optional<String> unknown =
                    names.stream().filter(name -> !byName.containsKey(name)).findFirst();
            if (unknown.isEmpty()) {
                obey(Order.parse(lines.get(0)), names.stream().map(byName::get).toList());
            } else if (byName.containsKey("")) {
                return;
            } else {
                throw new AgentException(notHere(unknown.get()));
            }
        } catch (NoSuchFileException withdrawn) {
            return;
        } catch (AgentException e) {
            Disk.replace(refusalOf(file), String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            Disk.replace(refusalOf(file), "The simulator cannot read the order, which a newer command may have given.");
        }
        Files.deleteIfExists(file);
    }

    private static void obey(Order order, List<SimulatedMachine> machines) throws InterruptedException {
        for (SimulatedMachine machine : machines) {
            Optional<String> objection = machine.objectionTo(order);
            if (objection.isPresent()) {
                throw new AgentException(objection.get());
            }
        }
        try {
            CompletableFuture.allOf(machines.stream()
                            .map(machine -> machine.take(order))
                            .toArray(CompletableFuture<?>[]::new))
                    .get();
        } catch (ExecutionException e) {
            throw new AgentException("The simulator could not carry the order out: " + e.getCause(), e);
        }
    }

    private String notHere(String machineName) {
        return "Machine " + machineName + " is not one of those in " + simulator
                + ". Run this with the TARN_HOME that added it.";
    }

    private static Path refusalOf(Path order) {
        return order.resolveSibling(order.getFileName() + ".refused");
    }
}
