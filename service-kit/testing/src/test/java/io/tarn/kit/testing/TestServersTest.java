package io.tarn.kit.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.tarn.local.servers.Database;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

class TestServersTest {
    private final TestServers servers = TestServers.shared();

    @Test
    void aDatabaseIsDurableAndKnowsUnicode() throws SQLException {
        try (Connection connection = servers.freshDatabase().connect();
                ResultSet row =
                        connection.createStatement().executeQuery("select current_setting('fsync'), upper('é')")) {
            assertThat(row.next()).isTrue();
            assertThat(List.of(row.getString(1), row.getString(2))).containsExactly("on", "É");
        }
    }

    @Test
    void aDatabaseAdmitsOnlyItsOwnRoleWithItsPassword() {
        Database mine = servers.freshDatabase();
        Database theirs = servers.freshDatabase();

        assertThatThrownBy(new Database(mine.url(), mine.user(), "wrong")::connect)
                .hasMessageContaining("password authentication failed");
        assertThatThrownBy(new Database(theirs.url(), mine.user(), mine.password())::connect)
                .hasMessageContaining("permission denied");
    }

    @Test
    void kafkaTakesALargeMessage() throws Exception {
        Map<String, Object> properties = new HashMap<>(servers.kafkaProperties());
        String topic = TestServers.uniqueName("large");
        try (Admin admin = Admin.create(properties)) {
            admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
        }
        properties.put("max.request.size", 8 << 20);
        try (var producer = new KafkaProducer<>(properties, new StringSerializer(), new StringSerializer())) {
            var sent = producer.send(new ProducerRecord<>(topic, "x".repeat(7 << 20)));
            assertThat(sent.get().offset()).isZero();
        }
    }

    @Test
    void kafkaRefusesAWrongPassword() {
        Map<String, Object> properties = new HashMap<>(servers.kafkaProperties());
        properties.compute(
                "sasl.jaas.config", (name, login) -> login.toString().replace("password=\"", "password=\"x"));
        try (Admin admin = Admin.create(properties)) {
            assertThatThrownBy(() -> admin.listTopics().names().get())
                    .hasCauseInstanceOf(SaslAuthenticationException.class);
        }
    }

    @Test
    void aPersonsTokenNamesThemAndTheirRolesInProjects() {
        String user = TestServers.uniqueName("user");
        String project = TestServers.uniqueName("project");
        servers.token(user, project, "member");

        JsonObject claims = claims(servers.token(user, project, "finance"));

        assertThat(claims.get("iss").getAsString()).isEqualTo(servers.issuer());
        assertThat(claims.get("aud").toString()).contains("\"tarn\"");
        assertThat(claims.get("sub").getAsString()).isNotEmpty();
        assertThat(claims.get("preferred_username").getAsString()).isEqualTo(user);
        assertThat(strings(claims.get("groups")))
                .containsExactlyInAnyOrder("/projects/" + project + "/member", "/projects/" + project + "/finance");
        assertThat(realmRoles(claims)).doesNotContain("platform-admin", "billing-reader", "gateway");
    }

    @Test
    void tokensCarryTheRolesOfTheInstallation() {
        String reader = servers.tokenWithRealmRole(TestServers.uniqueName("reader"), "billing-reader");

        assertThat(realmRoles(claims(reader))).contains("billing-reader");
        assertThat(realmRoles(claims(servers.platformAdminToken()))).containsExactly("platform-admin");
        assertThat(realmRoles(claims(servers.gatewayToken()))).containsExactly("gateway");
        assertThat(claims(servers.gatewayToken()).get("aud").toString()).contains("\"tarn\"");
    }

    private static JsonObject claims(String token) {
        String payload = token.substring(token.indexOf('.') + 1, token.lastIndexOf('.'));
        return JsonParser.parseString(new String(Base64.getUrlDecoder().decode(payload), UTF_8))
                .getAsJsonObject();
    }

    private static List<String> realmRoles(JsonObject claims) {
        return strings(claims.getAsJsonObject("realm_access").get("roles"));
    }

    private static List<String> strings(JsonElement array) {
        return array.getAsJsonArray().asList().stream()
                .map(JsonElement::getAsString)
                .toList();
    }
}
