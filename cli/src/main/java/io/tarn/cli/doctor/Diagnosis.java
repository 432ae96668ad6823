package io.tarn.cli.doctor;

import static java.util.stream.Collectors.joining;

import io.tarn.api.v1.Fault;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.MachineSkew;
import io.tarn.api.v1.ServiceReport;
import io.tarn.cli.doctor.Finding.Check;
import io.tarn.cli.output.Cells;
import io.tarn.contracts.Quantities;
import io.tarn.local.listening.Listening;
import io.tarn.local.processes.ProcessTable.Health;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What is wrong, from what has been measured. */
final class Diagnosis {
    private static final Duration LONGEST_IN_OUTBOX = Duration.ofMinutes(1);
    private static final Duration LARGEST_SKEW = Duration.ofSeconds(5);
    private static final long LEAST_FREE_BYTES = 2L << 30;
    private static final long AMPLE_FREE_BYTES = 50L << 30;
    private static final Duration TIME_TO_RENEW = Duration.ofDays(14);
    private static final int MACHINES_NAMED = 5;
    private static final String SET_CLOCKS =
            "Have both keep time by NTP: tokens, metering and deadlines go by their clocks.";

    private Diagnosis() {}

    static Optional<Finding> ofProcess(String name, Health health, Path log) {
        Optional<String> remedy = switch (health) {
            case UP -> Optional.empty();
            case STARTING -> Optional.of("Give it a few minutes.");
            case DOWN -> Optional.of("'tarn up' starts whatever is not running.");
            case UNHEALTHY -> Optional.of("If it hangs, it is not restarted by itself: run 'tarn down' and 'tarn up'.");
        };
        return remedy.map(step -> new Finding(Check.PROCESS, name + " is " + health + ".", "See " + log + ". " + step));
    }

    /** The two times are this machine's, on either side of the call. */
    static List<Finding> ofService(ServiceReport report, Instant asked, Instant answered) {
        String service = report.getService();
        List<Finding> findings = new ArrayList<>();
        if (!report.getKafkaProblem().isEmpty()) {
            findings.add(new Finding(
                    Check.KAFKA,
                    service + " gets no answer from Kafka: " + report.getKafkaProblem(),
                    "Check that Kafka is up, and the service's credentials for it. Events wait, and none is lost."));
        }
        if (report.getOutboxAge().getSeconds() >= LONGEST_IN_OUTBOX.toSeconds()) {
            findings.add(
                    new Finding(
                            Check.OUTBOX,
                            "%s has %s that Kafka has not taken, the first for %s."
                                    .formatted(
                                            service,
                                            Cells.count(report.getOutboxEvents(), "event"),
                                            Cells.duration(report.getOutboxAge().getSeconds())),
                            "Check that Kafka is up and has disk space, and look for 'Events wait in the outbox' in the service's log."));
        }
        if (report.getInboxStuck()) {
            findings.add(
                    new Finding(
                            Check.CONSUMER_LAG,
                            "%s fails on a batch of events, and is %s behind."
                                    .formatted(service, Cells.count(report.getLagRecords(), "record")),
                            "Its log has the cause, at 'Events could not be applied'. It goes on by itself once that is mended."));
        } else if (report.getOverdueRecords() > 0) {
            findings.add(new Finding(
                    Check.CONSUMER_LAG,
                    "%s is %s behind, of which %d came over a minute ago."
                            .formatted(
                                    service, Cells.count(report.getLagRecords(), "record"), report.getOverdueRecords()),
                    "After an outage it catches up by itself. If the number does not fall,"
                            + " check its CPU, its database and its log."));
        }
        if (report.getDeadLetters() > 0) {
            findings.add(new Finding(
                    Check.DEAD_LETTERS,
                    "%s has gone on without %s that it could not read."
                            .formatted(service, Cells.count(report.getDeadLetters(), "record")),
                    "See 'tarn dead-letter list', and replay or discard each."));
        }
        findings.addAll(ofClocks(report, asked, answered));
        return findings;
    }

    private static List<Finding> ofClocks(ServiceReport report, Instant asked, Instant answered) {
        String service = report.getService();
        Instant time = Cells.instant(report.getTime());
        Duration own = time.isBefore(asked)
                ? Duration.between(asked, time)
                : time.isAfter(answered) ? Duration.between(answered, time) : Duration.ZERO;
        List<Finding> findings = new ArrayList<>();
        skew(service, own.toSeconds(), "this machine").ifPresent(findings::add);
        skew(service + "'s database", report.getDatabaseSkew().getSeconds(), service)
                .ifPresent(findings::add);
        List<MachineSkew> machines = report.getSkewedMachinesList();
        if (machines.size() > MACHINES_NAMED) {
            findings.add(new Finding(
                    Check.CLOCK,
                    "The clocks of %d machines differ from %s's: %s."
                            .formatted(
                                    machines.size(),
                                    service,
                                    some(machines.stream()
                                            .map(MachineSkew::getMachine)
                                            .toList())),
                    SET_CLOCKS));
        } else {
            machines.forEach(machine -> skew(
                            "machine " + machine.getMachine(), machine.getSkew().getSeconds(), service)
                    .ifPresent(findings::add));
        }
        return findings;
    }

    private static Optional<Finding> skew(String whose, long seconds, String other) {
        if (Math.abs(seconds) <= LARGEST_SKEW.toSeconds()) {
            return Optional.empty();
        }
        return Optional.of(new Finding(
                Check.CLOCK,
                "The clock of %s is %s %s that of %s."
                        .formatted(
                                whose, Cells.duration(Math.abs(seconds)), seconds > 0 ? "ahead of" : "behind", other),
                SET_CLOCKS));
    }

    /** A large disk is not short of room just because a tenth is left. */
    static Optional<Finding> ofDisk(Path folder, long freeBytes, long totalBytes) {
        if (freeBytes >= Math.max(LEAST_FREE_BYTES, Math.min(totalBytes / 10, AMPLE_FREE_BYTES))) {
            return Optional.empty();
        }
        return Optional.of(
                new Finding(
                        Check.DISK,
                        "The disk of %s has %s free, of %s."
                                .formatted(
                                        folder,
                                        Quantities.describeBytes(freeBytes),
                                        Quantities.describeBytes(totalBytes)),
                        "Make room, as PostgreSQL and Kafka stop on a full disk. A shorter TARN_JOBS_LOG_RETENTION keeps less."));
    }

    static Optional<Finding> ofCertificate(Listening listening, Instant expiry, Instant now) {
        if (now.plus(TIME_TO_RENEW).isBefore(expiry)) {
            return Optional.empty();
        }
        return Optional.of(new Finding(
                Check.CERTIFICATE,
                "The certificate of %s %s at %s, and no other machine can connect after that."
                        .formatted(listening.url(), now.isBefore(expiry) ? "expires" : "expired", expiry),
                listening.certificate() == null
                        ? "Run 'tarn down' and 'tarn up', which issues it again with the same pin."
                        : "Renew " + listening.certificate() + ", then run 'tarn down' and 'tarn up'."));
    }

    /** Of the machines that pools depend on. */
    static List<Finding> ofMachines(List<Machine> inPools) {
        Map<Fault.Kind, List<String>> faulty = new TreeMap<>();
        List<Finding> revoked = new ArrayList<>();
        for (Machine machine : inPools) {
            if (machine.getCredential().getRevoked()) {
                // Its agent is silent too, and no check of that would mend it.
                revoked.add(new Finding(
                        Check.MACHINE,
                        "The credential of %s, in pool %s, is revoked.".formatted(machine.getName(), machine.getPool()),
                        "Replace its node, or let it in again with 'tarn machine join-command --machine %s'."
                                .formatted(machine.getName())));
                continue;
            }
            machine.getFaultsList().stream()
                    .map(Fault::getKind)
                    .distinct()
                    .forEach(kind -> faulty.computeIfAbsent(kind, first -> new ArrayList<>())
                            .add(machine.getName()));
        }
        Stream<Finding> faults = faulty.entrySet().stream()
                .map(each -> new Finding(
                        each.getKey() == Fault.Kind.DISK_FULL ? Check.DISK : Check.MACHINE,
                        "%s on %s in pools: %s."
                                .formatted(
                                        each.getKey(),
                                        Cells.count(each.getValue().size(), "machine"),
                                        some(each.getValue())),
                        remedy(each.getKey())));
        return Stream.concat(revoked.stream(), faults).toList();
    }

    private static String remedy(Fault.Kind fault) {
        return switch (fault) {
            case DISK_FULL ->
                "Make room on the disk of the jobs' folders there, or give the agent a shorter --retention.";
            case AGENT_STALE, AGENT_LOST -> "Check that the agent runs there, and can reach the gateway.";
            default -> "'tarn machine show NAME' has the details. Mend the machine, or replace its node.";
        };
    }

    private static String some(List<String> names) {
        return names.stream().limit(MACHINES_NAMED).collect(joining(", "))
                + (names.size() > MACHINES_NAMED ? " and " + (names.size() - MACHINES_NAMED) + " more" : "");
    }
}
