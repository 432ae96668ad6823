package io.tarn.pool.networks;

import io.tarn.api.v1.Network;
import io.tarn.kit.rules.Times;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;

@Entity
@Table(name = "network")
@IdClass(NetworkRow.Key.class)
class NetworkRow {
    @Id
    String project;

    @Id
    String name;

    String cidr;
    Instant createTime;

    NetworkRow() {}

    NetworkRow(String project, String name, String cidr, Instant now) {
        this.project = project;
        this.name = name;
        this.cidr = cidr;
        this.createTime = now;
    }

    Network toProto(List<String> pools) {
        return Network.newBuilder()
                .setName(name)
                .setProject(project)
                .setCidr(cidr)
                .addAllPools(pools)
                .setCreateTime(Times.toProto(createTime))
                .build();
    }

    record Key(String project, String name) {}
}
