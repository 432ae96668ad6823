package io.tarn.pool.pools;

import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.NodeCounts;
import io.tarn.api.v1.Pool;
import io.tarn.api.v1.PoolResource;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Times;
import io.vertx.core.json.JsonObject;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import java.util.UUID;
import org.hibernate.reactive.mutiny.Mutiny;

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

    JsonObject tags = new JsonObject();
    long version;
    Instant createTime;
    JsonObject openSeats = new JsonObject();
    int waitingSeats;
    int availableNodes;
    int abnormalNodes;
    int creatingNodes;
    int deletingNodes;

    PoolRow() {}

    PoolRow(String project, String name, Pool.Placement placement, Instant now) {
        this.id = UUID.randomUUID().toString();
        this.project = project;
        this.name = name;
        this.state = Pool.State.CREATING;
        this.placement = placement == Pool.Placement.PLACEMENT_UNSPECIFIED ? Pool.Placement.PACK : placement;
        this.billingMode = Billing.Mode.PAY_PER_USE;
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

    void setStatus(PoolStatus status) {
        state = status.state();
        openSeats = new JsonObject(new HashMap<String, Object>(status.openSeats()));
        waitingSeats = status.waitingSeats();
        availableNodes = status.counts().getAvailable();
        abnormalNodes = status.counts().getAbnormal();
        creatingNodes = status.counts().getCreating();
        deletingNodes = status.counts().getDeleting();
    }

    Pool toProto() {
        Pool.Builder pool = Pool.newBuilder()
                .setName(name)
                .setId(id)
                .setProject(project)
                .setState(state)
                .setPlacement(placement)
                .setBilling(Billing.newBuilder().setMode(billingMode))
                .setNodeCounts(NodeCounts.newBuilder()
                        .setAvailable(availableNodes)
                        .setAbnormal(abnormalNodes)
                        .setCreating(creatingNodes)
                        .setDeleting(deletingNodes))
                .setMessage(message())
                .setVersion(version)
                .setCreateTime(Times.toProto(createTime));
        new TreeSet<>(openSeats.fieldNames())
                .forEach(flavor -> pool.addResources(
                        PoolResource.newBuilder().setFlavor(flavor).setCount(openSeats.getInteger(flavor))));
        new TreeSet<>(tags.fieldNames()).forEach(key -> pool.putTags(key, tags.getString(key)));
        return pool.build();
    }

    private String message() {
        if (waitingSeats > 0) {
            return waitingSeats == 1
                    ? "1 seat waits for a spare machine of its flavor."
                    : waitingSeats + " seats wait for spare machines of their flavor.";
        }
        return deletingNodes > 0 ? "Nodes are leaving once their jobs have ended." : "";
    }
}
