package io.tarn.node.machines;

import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.Size;
import io.tarn.kit.store.Blobs;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.List;

@Entity
@Table(name = "flavor")
class FlavorRow {
    @Id
    String name;

    byte[] size;
    boolean simulated;
    String[] operatingSystems;

    FlavorRow() {}

    FlavorRow(Flavor flavor) {
        this.name = flavor.getName();
        this.size = flavor.getSize().toByteArray();
        this.simulated = flavor.getSimulated();
        this.operatingSystems = flavor.getOperatingSystemsList().toArray(String[]::new);
    }

    Flavor toProto() {
        return Flavor.newBuilder()
                .setName(name)
                .setSize(Blobs.read(Size.parser(), size))
                .setSimulated(simulated)
                .addAllOperatingSystems(List.of(operatingSystems))
                .build();
    }
}
