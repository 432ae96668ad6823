package io.tarn.job.uploads;

import io.tarn.kit.Secrets;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;

@Entity
@Table(name = "upload")
class UploadRow {
    @Id
    String id;

    /** Lets its holder download. Only the agents that get a run of the upload see it. */
    String key;

    String project;
    String userId;
    boolean complete;
    Instant expireTime;

    UploadRow() {}

    UploadRow(String project, String userId, Instant expireTime) {
        this.id = Secrets.random(20);
        this.key = Secrets.random(40);
        this.project = project;
        this.userId = userId;
        this.expireTime = expireTime;
    }
}
