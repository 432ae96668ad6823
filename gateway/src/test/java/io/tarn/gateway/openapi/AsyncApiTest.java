package io.tarn.gateway.openapi;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class AsyncApiTest {
    private static final Path CHECKOUT = Path.of(System.getProperty("tarn.checkout"));
    private static final Path PUBLISHED = CHECKOUT.resolve("docs/asyncapi.yaml");
    private static final YAMLMapper YAML = YAMLMapper.builder()
            .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
            .disable(YAMLGenerator.Feature.SPLIT_LINES)
            .build();

    @Test
    void theDocumentSaysWhatTheContractsDo() throws Exception {
        String expected = "# Made from the contracts. docs/reference/integrations.md says how to make it again.\n"
                + YAML.writeValueAsString(YAML.readTree(AsyncApi.document().encode()));
        Files.writeString(CHECKOUT.resolve("gateway/target/asyncapi.yaml"), expected);

        assertThat(PUBLISHED)
                .as("If the contracts changed on purpose: cp gateway/target/asyncapi.yaml docs/")
                .hasContent(expected);
    }

    @Test
    void everyReferenceLeadsSomewhere() throws Exception {
        JsonNode document = YAML.readTree(AsyncApi.document().encode());

        assertThat(document.findValuesAsText("$ref"))
                .contains("#/components/schemas/tarn.v1.Charge")
                .allMatch(reference -> document.at(reference.substring(1)).isObject());
    }
}
