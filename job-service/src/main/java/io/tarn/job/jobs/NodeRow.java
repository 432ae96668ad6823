package io.tarn.job.jobs;

import io.tarn.events.v1.NodeChanged;
import io.tarn.kit.store.Blobs;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity
@Table(name = "node")
class NodeRow {
    @Id
    String id;

    String poolId;
    byte[] description;

    NodeRow() {}

    NodeChanged node() {
        return Blobs.read(NodeChanged.parser(), description);
    }
}
