package io.tarn.pool.flavors;

import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.Size;
import io.tarn.kit.store.Blobs;
import io.tarn.pool.money.Prices;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "flavor")
class FlavorRow {
    @Id
    String name;

    byte[] size;
    boolean simulated;

    @Nullable
    BigDecimal hourlyPrice;

    @Nullable
    BigDecimal monthlyPrice;

    String[] operatingSystems = {};

    FlavorRow() {}

    FlavorRow(String name, Size size, boolean simulated) {
        this.name = name;
        this.size = size.toByteArray();
        this.simulated = simulated;
    }

    void setOperatingSystems(List<String> names) {
        operatingSystems = names.toArray(String[]::new);
    }

    Flavor toProto() {
        Flavor.Builder flavor = Flavor.newBuilder()
                .setName(name)
                .setSize(Blobs.read(Size.parser(), size))
                .setSimulated(simulated)
                .addAllOperatingSystems(List.of(operatingSystems));
        if (hourlyPrice != null) {
            flavor.setHourlyPrice(Prices.format(hourlyPrice));
        }
        if (monthlyPrice != null) {
            flavor.setMonthlyPrice(Prices.format(monthlyPrice));
        }
        return flavor.build();
    }
}
