package io.tarn.node.secrets;

import io.tarn.api.v1.Secret;
import io.tarn.kit.rules.Times;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;

/** A project's secret, with its value as {@link Seals} has encrypted it. */
@Entity
@Table(name = "secret")
class SecretRow {
    @Id
    String id;

    String project;
    String name;
    byte[] sealed;
    String userName;
    Instant updateTime;

    SecretRow() {}

    SecretRow(String project, String name, byte[] sealed, String userName, Instant updateTime) {
        this.id = id(project, name);
        this.project = project;
        this.name = name;
        this.sealed = sealed;
        this.userName = userName;
        this.updateTime = updateTime;
    }

    static String id(String project, String name) {
        return project + "/" + name;
    }

    Secret describe() {
        return Secret.newBuilder()
                .setName(name)
                .setProject(project)
                .setUser(userName)
                .setUpdateTime(Times.toProto(updateTime))
                .build();
    }
}
