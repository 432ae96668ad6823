package io.tarn.node.machines;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.smallrye.mutiny.Uni;
import io.tarn.agent.v1.Health;
import io.tarn.agent.v1.Host;
import io.tarn.api.v1.Accelerator;
import io.tarn.api.v1.Fault;
import io.tarn.api.v1.Machine;
import io.tarn.api.v1.MachineCredential;
import io.tarn.events.v1.MachineChanged;
import io.tarn.kit.Secrets;
import io.tarn.kit.api.Trace;
import io.tarn.kit.rules.Times;
import io.tarn.kit.store.Blobs;
import io.tarn.kit.store.Transaction;
import io.tarn.node.AgentText;
import io.tarn.node.health.Devices;
import io.tarn.node.health.Faults;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.hibernate.reactive.mutiny.Mutiny;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "machine")
public class MachineRow {
    @Id
    public String id;

    public String name;
    String credentialDigest;
    Instant credentialTime;
    boolean rotationAsked;
    public boolean revoked;

    @Enumerated(EnumType.STRING)
    public Machine.State state;

    public String flavor;
    byte[] host;
    byte[] health = {};
    byte[] missing = {};
    public String comment = "";

    /** While it is a spare that is held for a replacement: what its agent is to prepare it as. */
    public @Nullable String heldFor;

    public String heldProject = "";
    public boolean heldReady;
    public @Nullable String session;
    public @Nullable String instance;
    public boolean stale;
    public boolean lost;
    Instant createTime;
    public Instant lastSeenTime;

    MachineRow() {}

    MachineRow(String name, String credential, Machine.State state, String flavor, Host host, Instant now) {
        this.id = UUID.randomUUID().toString();
        this.name = name;
        this.credentialDigest = Secrets.digest(credential);
        this.credentialTime = now;
        this.state = state;
        this.flavor = flavor;
        this.host = host.toByteArray();
        this.createTime = now;
        this.lastSeenTime = now;
    }

    /** By credential, leaving out those that are nobody's. */
    public static Uni<Map<String, MachineRow>> withCredentials(
            Mutiny.StatelessSession session, List<String> credentials) {
        Map<String, String> byDigest = credentials.stream().distinct().collect(toMap(Secrets::digest, each -> each));
        return session.createSelectionQuery("from MachineRow where credentialDigest in :digests", MachineRow.class)
                .setParameter("digests", byDigest.keySet())
                .getResultList()
                .map(rows -> rows.stream()
                        .collect(toMap(row -> requireNonNull(byDigest.get(row.credentialDigest)), row -> row)));
    }

    public static Set<String> flavorsOfSpares(Collection<MachineRow> machines) {
        return machines.stream()
                .filter(machine -> machine.state == Machine.State.SPARE)
                .map(machine -> machine.flavor)
                .collect(toSet());
    }

    public void replaceCredential(String credential, Instant now) {
        credentialDigest = Secrets.digest(credential);
        credentialTime = now;
        rotationAsked = false;
        revoked = false;
    }

    public Host host() {
        return Blobs.read(Host.parser(), host);
    }

    public void setHost(Host measured) {
        missing = Host.newBuilder()
                .addAllAccelerators(Devices.missing(accelerators(), Devices.present(measured)))
                .build()
                .toByteArray();
        host = measured.toByteArray();
    }

    public void setHealth(Health reported) {
        health = Faults.storable(reported).toByteArray();
    }

    /** Those that it has, and then those that have gone. */
    public List<Accelerator> accelerators() {
        return Stream.concat(Devices.present(host()).stream(), missing().stream())
                .toList();
    }

    void forgetMissingAccelerators() {
        missing = new byte[0];
    }

    private List<Accelerator> missing() {
        return Blobs.read(Host.parser(), missing).getAcceleratorsList();
    }

    public Health health() {
        return Blobs.read(Health.parser(), health);
    }

    public List<Fault> faults() {
        return Faults.ofMachine(stale, lost, missing(), health());
    }

    /** Gives it a state in which no replacement holds it. */
    public void become(Machine.State next, String why) {
        state = next;
        comment = why;
        heldFor = null;
        heldProject = "";
        heldReady = false;
    }

    public Machine toProto() {
        Host measured = host();
        return Machine.newBuilder()
                .setName(name)
                .setId(id)
                .setState(state)
                .setFlavor(flavor)
                .setSize(measured.getSize())
                .setSimulated(measured.getSimulated())
                .setSingleUser(measured.getSingleUser())
                .setEnforcement(Enforcements.of(measured))
                .setContainerEngine(AgentText.storable(measured.getContainerEngine()))
                .setConnected(session != null)
                .setOperatingSystem(measured.getOperatingSystem())
                .addAllSharedPaths(measured.getSharedPathsList())
                .setCreateTime(Times.toProto(createTime))
                .setLastSeenTime(Times.toProto(lastSeenTime))
                .addAllAddresses(measured.getAddressesList())
                .setDriverVersion(measured.getDriverVersion())
                .addAllAccelerators(accelerators())
                .addAllFaults(faults())
                .setComment(comment.isEmpty() ? health().getCordon() : comment)
                .setCredential(MachineCredential.newBuilder()
                        .setCreateTime(Times.toProto(credentialTime))
                        .setRotationAsked(rotationAsked)
                        .setRevoked(revoked))
                .build();
    }

    public void announce(Transaction transaction, Trace trace) {
        Machine machine = toProto();
        transaction.raise(
                id,
                MachineChanged.newBuilder()
                        .setMachine(machine)
                        .setNominalSize(FlavorFit.nominal(machine.getSize()))
                        .build(),
                trace);
    }
}
