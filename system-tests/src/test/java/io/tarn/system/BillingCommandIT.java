package io.tarn.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.kit.testing.TestServers;
import io.tarn.system.harness.Command;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.PoolClient;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import java.math.BigDecimal;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedInstallation.class)
class BillingCommandIT {
    private final Installation tarn;
    private final String project = TestServers.uniqueName("lab");

    BillingCommandIT(Installation tarn) {
        this.tarn = tarn;
    }

    @Test
    void aPoolIsBoughtAndGivenBackAndItsCostsAgreeWithTheExport() {
        tarn.admin().post("/v1/projects", Map.of("name", project)).ok();
        String flavor = tarn.simulatedFlavor(2);
        Command create = run("pool create train --months 1 --tag team==1+1 --flavor " + flavor + "=2");
        assertThat(create.succeeds()).startsWith("Created pool train");
        assertThat(create.err()).contains("2000.00 USD");
        String node =
                new PoolClient(tarn.admin(), project, "train").awaitNodes(2).get(0);

        assertThat(run("node remove " + node).fails())
                .containsPattern("(?s)Unsubscribe.*Refund: +\\d+\\.\\d\\d USD.*nothing was done");
        BigDecimal refunds = refund("node remove --yes " + node).add(refund("pool remove train --yes"));

        JsonNode costs = Rest.parse(run("billing costs --by-tag team -o json").succeeds());
        BigDecimal total = new BigDecimal("2000.00").subtract(refunds);
        assertThat(Rest.texts(costs.path("costs"), "tagValue")).containsExactly("=1+1");
        assertThat(new BigDecimal(costs.at("/total/amount").asText())).isEqualByComparingTo(total);
        String csv =
                tarn.admin().get("/v1/projects/" + project + "/costs:export").text();
        assertThat(csv.lines()
                        .skip(1)
                        .map(row -> new BigDecimal(row.substring(0, row.indexOf(','))))
                        .reduce(BigDecimal.ZERO, BigDecimal::add))
                .isEqualByComparingTo(total);
        assertThat(run("billing export").succeeds()).isEqualTo(csv.strip());
    }

    private BigDecimal refund(String line) {
        return new BigDecimal(Rest.parse(run(line + " -o json").succeeds())
                .at("/refund/amount")
                .asText());
    }

    private Command run(String line) {
        return tarn.tarn((line + " --project " + project).split(" "));
    }
}
