package io.tarn.pool.pools;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.JobType;
import io.tarn.api.v1.NodeCounts;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolResource;
import io.tarn.api.v1.Term.Stage;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Times;
import io.tarn.pool.money.Tariff;
import io.tarn.pool.seats.Resize;
import io.tarn.pool.terms.Milestone;
import io.tarn.pool.terms.Term;
import io.vertx.core.json.JsonObject;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hibernate.reactive.mutiny.Mutiny;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "pool")
class PoolRow {
    @Id
    String id;

    String project;
    String name;

    @Enumerated(EnumType.STRING)
    Pool.State state;

    @Enumerated(EnumType.STRING)
    Pool.Placement placement;

    @Enumerated(EnumType.STRING)
    Billing.Mode billingMode;

    /** Empty where it has none, as is its CIDR. */
    String network = "";

    String cidr = "";
    String[] jobTypes = {};

    /** Container engine sizes in GiB, by flavor, where one has been set. */
    JsonObject engineSizes = new JsonObject();

    /** Those that have nodes, all of which enforce that size. */
    String[] enforcingFlavors = {};

    JsonObject tags = new JsonObject();
    long version;
    Instant createTime;
    JsonObject openSeats = new JsonObject();
    int waitingSeats;
    int availableNodes;
    int abnormalNodes;
    int creatingNodes;
    int deletingNodes;
    int frozenNodes;
    int maintenanceNodes;

    @Nullable
    Instant termStart;

    Long[] periodEnds = {};
    Integer[] periodMonths = {};
    int lastMonths;
    String lastOrder = "";
    boolean autoRenew;

    @Enumerated(EnumType.STRING)
    Milestone milestone = Milestone.BEGUN;

    @Nullable
    Instant dueTime;

    PoolRow() {}

    PoolRow(String project, String name, Pool.Placement placement, Billing.Mode billingMode, Instant now) {
        this.id = UUID.randomUUID().toString();
        this.project = project;
        this.name = name;
        this.state = Pool.State.CREATING;
        this.placement = placement == Pool.Placement.PLACEMENT_UNSPECIFIED ? Pool.Placement.PACK : placement;
        this.billingMode = billingMode;
        this.createTime = now;
    }

    static Mutiny.SelectionQuery<PoolRow> named(Mutiny.StatelessSession session, String project, String name) {
        return session.createSelectionQuery(
                        "from PoolRow where project = :project and name = :name and state <> DELETED", PoolRow.class)
                .setParameter("project", project)
                .setParameter("name", name);
    }

    static Uni<PoolRow> require(Mutiny.SelectionQuery<PoolRow> query, String name) {
        return query.getSingleResultOrNull().onItem().ifNull().failWith(() -> Refusal.notFound("pool", name));
    }

    void setTags(Map<String, String> all) {
        tags = new JsonObject(new HashMap<String, Object>(all));
    }

    Map<String, String> tags() {
        Map<String, String> all = new TreeMap<>();
        tags.fieldNames().forEach(key -> all.put(key, tags.getString(key)));
        return all;
    }

    void setJobTypes(List<JobType> types) {
        jobTypes = types.stream().map(JobType::name).toArray(String[]::new);
    }

    /** Takes the sizes that the resources give. Tells whether that changed one for a flavor that the pool had. */
    boolean setEngineSizes(List<PoolResource> resources) {
        boolean changed = false;
        for (PoolResource resource : resources) {
            String flavor = resource.getFlavor();
            int size = resource.getContainerEngineGib();
            if (size != 0) {
                changed |= openSeats.containsKey(flavor) && size != engineSize(flavor);
                engineSizes.put(flavor, size);
            }
        }
        return changed;
    }

    private int engineSize(String flavor) {
        return engineSizes.getInteger(flavor, Resize.SMALLEST_ENGINE_GIB);
    }

    /** Words to follow "machine" in a sentence about what a seat waits for. */
    String onNetwork() {
        return network.isEmpty() ? "" : " on network " + network + " (" + cidr + ")";
    }

    Optional<Term> term() {
        return Optional.ofNullable(termStart)
                .map(start -> new Term(
                        start,
                        IntStream.range(0, periodEnds.length)
                                .mapToObj(i -> new Term.Period(Instant.ofEpochSecond(periodEnds[i]), periodMonths[i]))
                                .toList()));
    }

    void setTerm(Term term) {
        if (!term().equals(Optional.of(term))) {
            milestone = Milestone.BEGUN;
        }
        billingMode = Billing.Mode.PREPAID;
        termStart = term.start();
        periodEnds = term.periods().stream()
                .map(period -> period.end().getEpochSecond())
                .toArray(Long[]::new);
        periodMonths = term.periods().stream().map(Term.Period::months).toArray(Integer[]::new);
    }

    void endTerm() {
        termStart = null;
        lastMonths = 0;
        autoRenew = false;
        if (state != Pool.State.DELETING) {
            billingMode = Billing.Mode.PAY_PER_USE;
        }
    }

    void setStatus(PoolStatus status) {
        state = status.state();
        openSeats = new JsonObject(new HashMap<String, Object>(status.openSeats()));
        engineSizes.fieldNames().retainAll(openSeats.fieldNames());
        waitingSeats = status.waitingSeats();
        availableNodes = status.counts().getAvailable();
        abnormalNodes = status.counts().getAbnormal();
        creatingNodes = status.counts().getCreating();
        deletingNodes = status.counts().getDeleting();
        frozenNodes = status.counts().getFrozen();
        maintenanceNodes = status.counts().getMaintenance();
    }

    Pool toProto(Tariff tariff) {
        Pool.Builder pool = Pool.newBuilder()
                .setName(name)
                .setId(id)
                .setProject(project)
                .setState(state)
                .setPlacement(placement)
                .setNetwork(network)
                .addAllJobTypes(Stream.of(jobTypes).map(JobType::valueOf).toList())
                .setBilling(Billing.newBuilder()
                        .setMode(billingMode)
                        .setMonths(lastMonths)
                        .setAutoRenew(autoRenew))
                .setNodeCounts(NodeCounts.newBuilder()
                        .setAvailable(availableNodes)
                        .setAbnormal(abnormalNodes)
                        .setCreating(creatingNodes)
                        .setDeleting(deletingNodes)
                        .setFrozen(frozenNodes)
                        .setMaintenance(maintenanceNodes))
                .setMessage(message())
                .setVersion(version)
                .setCreateTime(Times.toProto(createTime));
        new TreeSet<>(openSeats.fieldNames())
                .forEach(flavor -> pool.addResources(PoolResource.newBuilder()
                        .setFlavor(flavor)
                        .setCount(openSeats.getInteger(flavor))
                        .setContainerEngineGib(engineSize(flavor))
                        .setContainerEngineSizeEnforced(
                                List.of(enforcingFlavors).contains(flavor))));
        term().ifPresent(term ->
                pool.setTerm(describe(term, tariff)).getBillingBuilder().setStartTime(Times.toProto(term.start())));
        return pool.putAllTags(tags()).build();
    }

    private io.tarn.api.v1.Term describe(Term term, Tariff tariff) {
        return io.tarn.api.v1.Term.newBuilder()
                .setStage(
                        switch (milestone) {
                            case BEGUN, WEEK_LEFT, DAY_LEFT -> Stage.ACTIVE;
                            case EXPIRED -> Stage.GRACE;
                            case FROZEN, RELEASE_NEAR, RELEASED -> Stage.RETENTION;
                        })
                .setExpireTime(Term.expireTime(term.end()))
                .setFreezeTime(Times.toProto(Milestone.FROZEN.time(term.end(), tariff)))
                .setReleaseTime(Times.toProto(Milestone.RELEASED.time(term.end(), tariff)))
                .setOrder(lastOrder)
                .build();
    }

    private String message() {
        if (frozenNodes > 0) {
            return "Its prepaid seats have expired and are frozen. Renew the pool to thaw them.";
        }
        if (state == Pool.State.ABNORMAL && abnormalNodes + maintenanceNodes > 0) {
            return ("No node is available: " + abnormalNodes + " abnormal, " + maintenanceNodes + " in maintenance. "
                            + awaited())
                    .strip();
        }
        return awaited();
    }

    private String awaited() {
        if (waitingSeats > 0) {
            return waitingSeats == 1
                    ? "1 seat waits for a spare machine of its flavor" + onNetwork() + "."
                    : waitingSeats + " seats wait for spare machines of their flavor" + onNetwork() + ".";
        }
        return deletingNodes > 0 ? "Nodes are leaving once their jobs have ended." : "";
    }
}
