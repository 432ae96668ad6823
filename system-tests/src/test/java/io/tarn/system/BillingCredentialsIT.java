package io.tarn.system;

import static io.tarn.kit.testing.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.tarn.kit.testing.TestServers;
import io.tarn.system.harness.Installation;
import io.tarn.system.harness.Rest;
import io.tarn.system.harness.SharedInstallation;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SharedInstallation.class)
@Isolated("It reads the newest of the platform's audit records")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class BillingCredentialsIT {
    private static final String CREDENTIALS = "/v1/billingCredentials";
    private static final String BILLING = "tarn.billing.v1";
    private static final TopicPartition FIRST = new TopicPartition(BILLING, 0);

    private final Installation tarn;
    private final Rest admin;

    BillingCredentialsIT(Installation tarn) {
        this.tarn = tarn;
        this.admin = tarn.admin();
    }

    @Test
    void aCredentialReadsTheBillingTopicInItsOwnGroupsAndCanDoNothingElse() throws Exception {
        String name = TestServers.uniqueName("erp");
        Map<String, Object> credential = properties(create(name).ok());

        try (KafkaConsumer<String, String> consumer = consumer(credential)) {
            assertThat(consumer.listTopics()).containsOnlyKeys(BILLING);
            consumer.subscribe(List.of(BILLING));
            eventually(() -> {
                consumer.poll(Duration.ofMillis(50));
                assertThat(consumer.assignment()).contains(FIRST);
            });
            consumer.commitSync(Map.of(FIRST, new OffsetAndMetadata(0)));
            assertThatThrownBy(() -> consumer.endOffsets(List.of(new TopicPartition("tarn.jobs.v1", 0))))
                    .isInstanceOf(TopicAuthorizationException.class);
        }
        try (Admin holder = Admin.create(credential)) {
            for (String group : List.of("tarn.event-service", "tarn.billing." + name + "-2.main")) {
                assertThatThrownBy(() ->
                                holder.listConsumerGroupOffsets(group).all().get())
                        .hasRootCauseInstanceOf(GroupAuthorizationException.class);
            }
            assertThatThrownBy(() -> holder.createTopics(List.of(new NewTopic(name, 1, (short) 1)))
                            .all()
                            .get())
                    .hasRootCauseInstanceOf(TopicAuthorizationException.class);
        }
        try (var producer = new KafkaProducer<>(credential, new StringSerializer(), new StringSerializer())) {
            assertThatThrownBy(() -> producer.send(new ProducerRecord<>(BILLING, "default", "{}"))
                            .get())
                    .hasRootCauseInstanceOf(AuthorizationException.class);
        }
    }

    @Test
    void aRotationEndsTheOldPasswordAndARevocationEndsAConnectionThatIsOpen() {
        String name = TestServers.uniqueName("erp");
        JsonNode first = create(name).ok();
        assertThat(create(name).refusal()).isEqualTo("409 ALREADY_EXISTS");
        assertThat(create("a\" password=\"b").refusal()).isEqualTo("400 INVALID_ARGUMENT");

        JsonNode second =
                admin.post(CREDENTIALS + "/" + name + ":rotate", Map.of()).ok();

        assertCannotSignIn(first);
        assertThat(admin.get(CREDENTIALS).text())
                .contains(name)
                .doesNotContain(second.path("password").asText());
        try (KafkaConsumer<String, String> consumer = consumer(properties(second))) {
            assertThat(consumer.endOffsets(List.of(FIRST))).containsKey(FIRST);

            admin.send("DELETE", CREDENTIALS + "/" + name, null).ok();

            eventually(() -> assertThatThrownBy(() -> consumer.endOffsets(List.of(FIRST)))
                    .isInstanceOf(TopicAuthorizationException.class));
        }
        assertCannotSignIn(second);
        assertThat(admin.get(CREDENTIALS).text()).doesNotContain(name);
        assertThat(admin.post(CREDENTIALS + "/" + name + ":rotate", Map.of()).refusal())
                .isEqualTo("404 NOT_FOUND");
        eventually(() -> assertThat(
                        admin.get("/v1/auditRecords?outcome=DONE").ok().path("auditRecords"))
                .filteredOn(record -> record.path("target").asText().equals(name))
                .map(record -> record.path("method").asText())
                .containsExactly("RevokeBillingCredential", "RotateBillingCredential", "CreateBillingCredential"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"User:*", "User:tarn.billing.favoured"})
    void noCredentialIsGivenThatTheBrokerWouldLetReadMore(String principal) throws Exception {
        AclBinding right = new AclBinding(
                new ResourcePattern(ResourceType.TOPIC, "tarn.pools.v1", PatternType.LITERAL),
                new AccessControlEntry(principal, "*", AclOperation.READ, AclPermissionType.ALLOW));
        try (Admin kafka = Admin.create(tarn.kafka())) {
            kafka.createAcls(List.of(right)).all().get();
            try {
                eventually(() -> assertThat(kafka.describeAcls(AclBindingFilter.ANY)
                                .values()
                                .get())
                        .contains(right));

                assertThat(create("favoured").refusal()).isEqualTo("409 BROKER_UNSUITABLE");
                eventually(() -> assertThat(admin.get(CREDENTIALS).text()).doesNotContain("favoured"));
            } finally {
                kafka.deleteAcls(Set.of(right.toFilter())).all().get();
                eventually(() -> assertThat(
                                kafka.describeAcls(right.toFilter()).values().get())
                        .isEmpty());
            }
        }
    }

    private Rest.Reply create(String name) {
        return admin.post(CREDENTIALS, Map.of("name", name));
    }

    private static void assertCannotSignIn(JsonNode credential) {
        eventually(() -> {
            try (KafkaConsumer<String, String> consumer = consumer(properties(credential))) {
                assertThatThrownBy(consumer::listTopics).isInstanceOf(SaslAuthenticationException.class);
            }
        });
    }

    private static Map<String, Object> properties(JsonNode credential) {
        Map<String, Object> properties = new HashMap<>();
        credential.path("clientProperties").forEachEntry((name, value) -> properties.put(name, value.asText()));
        return properties;
    }

    private static KafkaConsumer<String, String> consumer(Map<String, Object> properties) {
        return new KafkaConsumer<>(properties, new StringDeserializer(), new StringDeserializer());
    }
}
