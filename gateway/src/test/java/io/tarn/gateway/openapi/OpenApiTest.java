package io.tarn.gateway.openapi;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.gateway.api.ApiMethod;
import io.tarn.gateway.rest.Route;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.core.json.pointer.JsonPointer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class OpenApiTest {
    private static final JsonObject DOCUMENT =
            new JsonObject(OpenApi.of(ApiMethod.PUBLIC).encode());
    private static final String JOBS = "/paths/~1v1~1projects~1{project}~1pools~1{pool}~1jobs";

    @Test
    void everyRouteIsThereWithItsPermission() {
        assertThat(Route.of(ApiMethod.PUBLIC))
                .isNotEmpty()
                .allSatisfy(route -> assertThat(DOCUMENT.getJsonObject("paths")
                                .getJsonObject(route.template())
                                .encode())
                        .contains("\"operationId\":\""
                                + route.method().descriptor().getName() + "\"")
                        .contains("\"x-permission\":\"" + route.method().permission() + "\""));
    }

    @Test
    void everyReferenceLeadsToASchema() {
        assertThat(Pattern.compile("\"\\$ref\":\"#([^\"]+)\"")
                        .matcher(DOCUMENT.encode())
                        .results())
                .isNotEmpty()
                .allSatisfy(reference -> assertThat(at(reference.group(1))).isInstanceOf(JsonObject.class));
    }

    @Test
    void commentsBecomeDescriptions() {
        assertThat(at(JOBS + "/get/description")).asString().startsWith("Lists jobs, newest first.");
        assertThat(at(JOBS + "/post/description")).asString().contains("member, operator, owner, platform-admin");
        assertThat(at("/components/schemas/Node.Millis/properties/used/description"))
                .isEqualTo("What jobs hold.");
    }

    @Test
    void schemasFollowProto3Json() {
        assertThat(at("/components/schemas/Pool/properties/version/type")).isEqualTo("string");
        assertThat(at("/components/schemas/Pool/properties/tags/additionalProperties/type"))
                .isEqualTo("string");
        assertThat(((JsonObject) at(JOBS + "/post/requestBody/content/application~1json/schema/properties"))
                        .fieldNames())
                .contains("command", "timeLimit")
                .doesNotContain("project", "pool");
    }

    @Test
    void aFieldMaskIsText() {
        String update = JOBS.replace("jobs", "queues~1{queue}") + "/patch";

        assertThat(at(update + "/requestBody/content/application~1json/schema/properties/updateMask/type"))
                .isEqualTo("string");
    }

    @Test
    void signInNeedsNoToken() {
        assertThat(at("/paths/~1v1~1signIn/get/security")).isEqualTo(new JsonArray());
    }

    @Test
    void everyPermissionOfARouteHasItsHolders() {
        assertThat(DOCUMENT.getJsonObject("x-permission-holders").fieldNames())
                .containsAll(ApiMethod.PUBLIC.stream()
                        .map(method -> method.permission().name())
                        .toList());
        assertThat(at("/x-permission-holders/BILLING_READ"))
                .isEqualTo(JsonObject.of("roles", JsonArray.of("FINANCE", "OWNER"), "billingReader", true));
        assertThat(at("/x-permission-holders/MACHINES_MANAGE"))
                .isEqualTo(JsonObject.of("roles", JsonArray.of(), "billingReader", false));
    }

    @Test
    void onlyAFieldThatAReplyCanLackIsOptional() {
        String schemas = "/components/schemas/";
        assertThat(at(schemas + "Consumption/properties/cpuUsedMillis/x-optional"))
                .isEqualTo(true);
        assertThat(at(schemas + "JobConsumption/properties/consumption/x-optional"))
                .isEqualTo(true);
        assertThat(List.of("Consumption/properties/cpuHeldMillis", "ListNodesResponse/properties/nodes"))
                .allSatisfy(field -> assertThat(((JsonObject) at(schemas + field)).fieldNames())
                        .doesNotContain("x-optional"));
    }

    /** The console's type check generates its types from this file. */
    @BeforeAll
    static void writeTheDocument() throws IOException {
        Files.writeString(Path.of("target/openapi.json"), DOCUMENT.encodePrettily());
    }

    private static Object at(String pointer) {
        return JsonPointer.from(pointer).queryJson(DOCUMENT);
    }
}
