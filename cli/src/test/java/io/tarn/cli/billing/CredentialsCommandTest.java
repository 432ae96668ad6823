package io.tarn.cli.billing;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.BillingCredential;
import io.tarn.api.v1.BillingCredentialServiceGrpc;
import io.tarn.api.v1.CreateBillingCredentialRequest;
import io.tarn.api.v1.ListBillingCredentialsResponse;
import io.tarn.cli.CommandTest;
import java.io.IOException;
import java.io.StringReader;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CredentialsCommandTest extends CommandTest {
    private static final Map<String, String> PROPERTIES = Map.of(
            "bootstrap.servers", "127.0.0.1:9092",
            "sasl.jaas.config", "Module required username=\"u\" password=\"p\";");

    @BeforeEach
    void issueCredentials() {
        server.answer(
                BillingCredentialServiceGrpc.getCreateBillingCredentialMethod(),
                request -> credential(request.getName()));
    }

    @Test
    void aloneItPrintsAPropertiesFileAndNeverAsksForTheSameNameTwice() throws IOException {
        Properties printed = new Properties();
        printed.load(new StringReader(tarn("billing credentials").out()));

        assertThat(printed).isEqualTo(PROPERTIES);
        assertThat(tarn("billing credentials -o json").out()).startsWith("{").contains("clientProperties");
        assertThat(server.requests(CreateBillingCredentialRequest.class))
                .map(CreateBillingCredentialRequest::getName)
                .hasSize(2)
                .doesNotHaveDuplicates();
    }

    @Test
    void aSubcommandCreatesNothingBesides() {
        server.answer(
                BillingCredentialServiceGrpc.getRotateBillingCredentialMethod(),
                request -> credential(request.getName()));
        server.answer(
                BillingCredentialServiceGrpc.getRevokeBillingCredentialMethod(),
                request -> credential(request.getName()));
        server.answer(
                BillingCredentialServiceGrpc.getListBillingCredentialsMethod(),
                request -> ListBillingCredentialsResponse.newBuilder()
                        .addBillingCredentials(credential("erp"))
                        .build());

        assertThat(tarn("billing credentials create erp").err()).contains("rotate erp");
        assertThat(tarn("billing credentials rotate erp").out()).contains("sasl.jaas.config=");
        assertThat(tarn("billing credentials list").out()).contains("erp");
        assertThat(tarn("billing credentials revoke erp").out()).contains("Revoked");
        assertThat(tarn("billing credentials lst").exitCode()).isEqualTo(2);
        assertThat(server.requests(CreateBillingCredentialRequest.class)).hasSize(1);
    }

    private static BillingCredential credential(String name) {
        return BillingCredential.newBuilder()
                .setName(name)
                .putAllClientProperties(PROPERTIES)
                .build();
    }
}
