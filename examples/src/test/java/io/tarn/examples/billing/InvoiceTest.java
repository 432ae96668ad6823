package io.tarn.examples.billing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class InvoiceTest {
    private final Invoice invoice = new Invoice("2027-01");

    @BeforeEach
    void charge() throws JsonProcessingException {
        apply("{'charge': {'month': '2027-01', 'kind': 'PURCHASE', 'amount': '1000.00'}}");
        apply("{'charge': {'month': '2027-01', 'kind': 'REFUND', 'amount': '-446.17'}}");
        apply("{'charge': {'month': '2027-01', 'kind': 'USAGE', 'amount': '0.00027778'}}");
        apply("{'charge': {'month': '2027-02', 'kind': 'USAGE', 'amount': '5.00000000'}}");
        apply("{'type': 'ADDED_LATER'}");
    }

    @Test
    void aMonthClosesAtTheExactSumOfItsOwnCharges() throws JsonProcessingException {
        apply("{'month': {'month': '2027-01', 'total': {'amount': '553.83027778'}}}");

        assertThat(invoice.toJson().path("total").asText()).isEqualTo("553.83027778");
        assertThat(invoice.toJson().path("charges").asInt()).isEqualTo(3);
        assertThat(invoice.toJson().path("closed").asBoolean()).isTrue();
    }

    @Test
    void anotherTotalIsNoticed() {
        assertThatThrownBy(() -> apply("{'month': {'month': '2027-01', 'total': {'amount': '553.83'}}}"))
                .hasMessageContaining("add up to 553.83027778");
    }

    @Test
    void aChargeThatARestoreTookAwayCountsOnceWhenItComesAgain() throws JsonProcessingException {
        Invoice restored = new Invoice("2027-01");
        for (String event : List.of(
                "{'sequence': '1', 'charge': {'month': '2027-01', 'amount': '1'}}",
                "{'sequence': '2', 'charge': {'month': '2027-01', 'amount': '20'}}",
                "{'sequence': '900', 'type': 'RESTORED', 'restore': {'keptSequence': '1'}}",
                "{'sequence': '901', 'charge': {'month': '2027-01', 'amount': '20'}}")) {
            restored.apply(new ObjectMapper().readTree(event.replace('\'', '"')));
        }

        assertThat(restored.toJson().path("total").asText()).isEqualTo("21");
    }

    private void apply(String event) throws JsonProcessingException {
        invoice.apply(new ObjectMapper().readTree(event.replace('\'', '"')));
    }
}
