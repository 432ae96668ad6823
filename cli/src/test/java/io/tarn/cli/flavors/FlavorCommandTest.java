package io.tarn.cli.flavors;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Flavor;
import io.tarn.api.v1.FlavorServiceGrpc;
import io.tarn.api.v1.UpdateFlavorRequest;
import io.tarn.cli.CommandTest;
import org.junit.jupiter.api.Test;

class FlavorCommandTest extends CommandTest {
    @Test
    void operatingSystemsAreReplacedOrClearedButNotBoth() {
        server.answer(FlavorServiceGrpc.getUpdateFlavorMethod(), request -> Flavor.getDefaultInstance());

        tarn("flavor update small --os ubuntu,24 --os rocky");
        tarn("flavor update small --clear-os");
        assertThat(tarn("flavor update small --os rocky --clear-os").exitCode()).isEqualTo(2);

        UpdateFlavorRequest.Builder small = UpdateFlavorRequest.newBuilder().setFlavor("small");
        assertThat(server.requests(UpdateFlavorRequest.class))
                .containsExactly(
                        small.clone()
                                .addOperatingSystems("ubuntu,24")
                                .addOperatingSystems("rocky")
                                .build(),
                        small.setClearOperatingSystems(true).build());
    }
}
