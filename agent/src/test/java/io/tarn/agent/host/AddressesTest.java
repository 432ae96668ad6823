package io.tarn.agent.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class AddressesTest {
    @Test
    void aBridgeHasNoDefaultRoute() {
        List<String> table = List.of(
                "Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT",
                "docker0\t000011AC\t00000000\t0001\t0\t0\t0\t0000FFFF\t0\t0\t0",
                "eno1\t00000000\t0101A8C0\t0003\t0\t0\t100\t00000000\t0\t0\t0");

        assertThat(Addresses.withDefaultRoute(table)).containsExactly("eno1");
    }
}
