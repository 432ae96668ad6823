package io.tarn.kit.events;

import io.tarn.api.v1.BillingCredential;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.common.security.scram.ScramLoginModule;

/**
 * Where and how a billing system signs in to Kafka.
 *
 * @param trust the client properties with which the listener's certificate is checked
 * @param sharedTrust those of them that a billing system is given
 */
record FeedListener(
        String bootstrapServers,
        SecurityProtocol protocol,
        Map<String, Object> trust,
        Map<String, String> sharedTrust) {
    static final ScramMechanism MECHANISM = ScramMechanism.SCRAM_SHA_512;

    static FeedListener of(FeedSettings settings, Map<String, Object> ownConnection) {
        boolean ownHasTls = String.valueOf(ownConnection.get(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG))
                .matches("(?i).*SSL");
        Map<String, Object> trust = new HashMap<>(ownConnection);
        trust.keySet().removeIf(name -> !name.startsWith("ssl.") || name.matches("ssl\\.key(store)?\\..*"));
        // Kafka reads PEM with spaces for its line ends, and so it fits a line of a properties file.
        Map<String, String> sharedTrust = settings.certificate()
                .map(pem -> Map.of(
                        SslConfigs.SSL_TRUSTSTORE_TYPE_CONFIG,
                        "PEM",
                        SslConfigs.SSL_TRUSTSTORE_CERTIFICATES_CONFIG,
                        pem.strip().replaceAll("\\s+", " ")))
                .orElse(Map.of());
        trust.keySet().removeIf(name -> !sharedTrust.isEmpty() && name.startsWith("ssl.truststore."));
        return new FeedListener(
                settings.bootstrapServers()
                        .orElse(String.valueOf(ownConnection.get(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG))),
                settings.tls().orElse(ownHasTls) ? SecurityProtocol.SASL_SSL : SecurityProtocol.SASL_PLAINTEXT,
                trust,
                sharedTrust);
    }

    /** The password must need no escaping in a JAAS string. */
    BillingCredential withPassword(BillingCredential credential, String password) {
        return credential.toBuilder()
                .setPassword(password)
                .putAllClientProperties(sharedTrust)
                .putClientProperties(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers)
                .putClientProperties(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG, protocol.name)
                .putClientProperties(SaslConfigs.SASL_MECHANISM, MECHANISM.mechanismName())
                .putClientProperties(
                        SaslConfigs.SASL_JAAS_CONFIG,
                        "%s required username=\"%s\" password=\"%s\";"
                                .formatted(ScramLoginModule.class.getName(), credential.getUsername(), password))
                .putClientProperties(ConsumerConfig.GROUP_ID_CONFIG, credential.getGroupPrefix() + "main")
                .putClientProperties(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest")
                .build();
    }

    @Override
    public String toString() {
        return bootstrapServers;
    }
}
