package io.tarn.cli.flavors;

import io.tarn.api.v1.CreateFlavorRequest;
import io.tarn.api.v1.Size;
import io.tarn.api.v1.UpdateFlavorRequest;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that price a flavor. The server reads the amounts. */
public final class Prices {
    @Option(names = "--hourly-price", paramLabel = "AMOUNT", order = 60, description = "What a seat costs an hour.")
    private @Nullable String hourly;

    @Option(names = "--monthly-price", paramLabel = "AMOUNT", order = 61, description = "What a seat costs a month.")
    private @Nullable String monthly;

    public boolean areGiven() {
        return hourly != null || monthly != null;
    }

    public CreateFlavorRequest toCreate(String name, Size size, boolean simulated) {
        CreateFlavorRequest.Builder request =
                CreateFlavorRequest.newBuilder().setName(name).setSize(size).setSimulated(simulated);
        Optional.ofNullable(hourly).ifPresent(request::setHourlyPrice);
        Optional.ofNullable(monthly).ifPresent(request::setMonthlyPrice);
        return request.build();
    }

    public UpdateFlavorRequest toUpdate(String name) {
        UpdateFlavorRequest.Builder request = UpdateFlavorRequest.newBuilder().setFlavor(name);
        Optional.ofNullable(hourly).ifPresent(request::setHourlyPrice);
        Optional.ofNullable(monthly).ifPresent(request::setMonthlyPrice);
        return request.build();
    }
}
