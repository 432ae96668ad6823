package io.tarn.kit.events;

import io.tarn.api.v1.BillingCredential;
import io.tarn.kit.Secrets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * Signs in with a new credential to see what it can really do. The ACLs alone do not say: a broker may allow everyone
 * whatever no ACL mentions, or count the user among its super users.
 */
final class FeedTrial {
    /** A user and an ACL reach the brokers a moment after the controller has taken them. */
    private static final int ATTEMPTS = 8;

    private static final Duration PAUSE = Duration.ofMillis(200);
    private static final Set<AclOperation> READING = Set.of(AclOperation.READ, AclOperation.DESCRIBE);

    private FeedTrial() {}

    /** Blocks. What the credential can do besides reading its topic, in words; empty if nothing. */
    static Optional<String> excess(FeedListener listener, BillingCredential credential)
            throws InterruptedException, ExecutionException {
        Map<String, Object> config = new HashMap<>(listener.trust());
        config.putAll(credential.getClientPropertiesMap());
        config.keySet().retainAll(AdminClientConfig.configNames());
        for (int attempt = 1; ; attempt++) {
            try (Admin holder = FeedCredentials.impatientAdmin(config)) {
                return excess(holder, credential.getTopic());
            } catch (ExecutionException e) {
                boolean early = e.getCause() instanceof SaslAuthenticationException
                        || e.getCause() instanceof TopicAuthorizationException;
                if (!early || attempt == ATTEMPTS) {
                    throw e;
                }
            }
            Thread.sleep(PAUSE.toMillis());
        }
    }

    private static Optional<String> excess(Admin holder, String topic) throws InterruptedException, ExecutionException {
        Set<AclOperation> allowed = Objects.requireNonNull(holder.describeTopics(
                                List.of(topic), new DescribeTopicsOptions().includeAuthorizedOperations(true))
                        .allTopicNames()
                        .get()
                        .get(topic))
                .authorizedOperations();
        if (!READING.containsAll(allowed)) {
            return Optional.of("change the billing topic");
        }
        Set<String> seen = holder.listTopics(new ListTopicsOptions().listInternal(true))
                .names()
                .get();
        if (!Set.of(topic).containsAll(seen)) {
            return Optional.of("reach other topics");
        }
        return isKeptFromNewTopics(holder) ? Optional.empty() : Optional.of("reach topics that are made later");
    }

    /** Kafka tells only those who may see a topic that it does not exist. */
    private static boolean isKeptFromNewTopics(Admin holder) throws InterruptedException, ExecutionException {
        try {
            holder.describeTopics(List.of(Secrets.random(24))).allTopicNames().get();
            return false;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof TopicAuthorizationException
                    || e.getCause() instanceof UnknownTopicOrPartitionException) {
                return e.getCause() instanceof TopicAuthorizationException;
            }
            throw e;
        }
    }
}
