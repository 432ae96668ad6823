package io.tarn.agent.simulation;

import io.tarn.agent.AgentException;
import io.tarn.agent.host.Disk;
import io.tarn.agent.identity.Identity;
import io.tarn.agent.session.Gateway;
import io.tarn.agent.session.Loop;
import io.tarn.agent.session.Outcome;
import io.tarn.agent.v1.EnrolRequest;
import io.tarn.agent.v1.EnrolResponse;
import io.tarn.agent.v1.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Gives simulated machines their folders, which appear in "machines" only once they are enrolled. */
final class SimulatedEnrolment {
    static final String MACHINES = "machines";

    private static final String HOST = "host";
    private static final int AT_ONCE = 64;
    private static final Duration PAUSE = Duration.ofMillis(500);
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final int LONGEST_NAME_PREFIX = 40;

    private final Gateway gateway;
    private final Path folder;
    private final String joinToken;

    SimulatedEnrolment(Gateway gateway, Path folder, String joinToken) {
        this.gateway = gateway;
        this.folder = folder;
        this.joinToken = joinToken;
    }

    static List<Path> machinesIn(Path folder) throws IOException {
        return Disk.list(folder.resolve(MACHINES)).stream()
                .filter(machine -> !machine.getFileName().toString().startsWith("."))
                .toList();
    }

    /** The machine as it was enrolled. */
    static Host loadHost(Path machine) throws IOException {
        return SimulatedHosts.completed(
                Host.parseFrom(Base64.getMimeDecoder().decode(Files.readString(machine.resolve(HOST)))));
    }

    List<EnrolResponse> enrol(SimulatedMachines machines) throws IOException, InterruptedException {
        Disk.createFolders(folder.resolve(MACHINES), Disk.PRIVATE);
        String flavor = machines.flavor().isEmpty() ? "simulated" : machines.flavor();
        String prefix = flavor.substring(0, Math.min(flavor.length(), LONGEST_NAME_PREFIX));
        Set<String> taken = new HashSet<>();
        int before = 0;
        for (Path machine : machinesIn(folder)) {
            Host host = loadHost(machine);
            taken.addAll(host.getAddressesList());
            int number = SimulatedHosts.number(host);
            before = host.getName().equals(prefix + "-" + number) ? Math.max(before, number) : before;
        }
        Iterator<String> addresses =
                machines.addresses().allot(machines.count(), taken).iterator();
        ExecutorService workers = Executors.newFixedThreadPool(AT_ONCE, Loop.daemons("enrolment"));
        try {
            List<Future<EnrolResponse>> answers = new ArrayList<>();
            for (int number = before + 1; number <= before + machines.count(); number++) {
                String name = prefix + "-" + number;
                String address = addresses.next();
                answers.add(workers.submit(() -> enrolOne(name, address, machines)));
                // The first alone: it may make the flavor, and a refusal of it spares the rest.
                answers.get(0).get();
            }
            List<EnrolResponse> enrolled = new ArrayList<>();
            for (Future<EnrolResponse> answer : answers) {
                enrolled.add(answer.get());
            }
            Disk.sync(folder.resolve(MACHINES));
            return enrolled;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException files) {
                throw Outcome.ofFiles(files);
            }
            throw e.getCause() instanceof AgentException plain ? plain : new IllegalStateException(e);
        } finally {
            workers.shutdownNow();
        }
    }

    private EnrolResponse enrolOne(String name, String address, SimulatedMachines machines)
            throws IOException, InterruptedException {
        Identity identity = Identity.create();
        Host host = SimulatedHosts.completed(Host.newBuilder()
                .setName(name)
                .setFingerprint("simulated-" + identity.tag())
                .setSize(machines.size())
                .setOperatingSystem("simulated")
                .setSimulated(true)
                .addAddresses(address)
                .build());
        Path draft = Disk.createFolders(folder.resolve("enrolling").resolve(identity.tag()), Disk.PRIVATE);
        Disk.replace(draft.resolve(HOST), Base64.getEncoder().encodeToString(host.toByteArray()));
        identity.save(draft);
        EnrolResponse answer = ask(EnrolRequest.newBuilder()
                .setJoinToken(joinToken)
                .setCredential(identity.credential())
                .setHost(host)
                .setFlavor(machines.flavor())
                .build());
        Files.move(draft, folder.resolve(MACHINES).resolve(identity.tag()), StandardCopyOption.ATOMIC_MOVE);
        return answer;
    }

    private EnrolResponse ask(EnrolRequest request) throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        do {
            Optional<EnrolResponse> answer = gateway.enrol(request);
            if (answer.isPresent()) {
                return answer.get();
            }
            Thread.sleep(PAUSE.toMillis());
        } while (System.nanoTime() - deadline < 0);
        throw new AgentException("Tarn at " + gateway.address() + " does not answer.");
    }
}
