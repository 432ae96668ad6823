package io.tarn.kit.events;

import io.smallrye.common.annotation.Identifier;
import io.tarn.api.v1.BillingCredential;
import io.tarn.api.v1.BillingEvent;
import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import io.tarn.kit.Secrets;
import io.tarn.kit.rules.Names;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.UserScramCredentialAlteration;
import org.apache.kafka.clients.admin.UserScramCredentialDeletion;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AccessControlEntryFilter;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.ClusterAuthorizationException;
import org.apache.kafka.common.errors.ResourceNotFoundException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.SecurityDisabledException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourcePatternFilter;
import org.apache.kafka.common.resource.ResourceType;

/**
 * The Kafka users who may read the billing topic and nothing else. Kafka alone keeps them, as SCRAM users named
 * {@code PREFIXtarn.billing.NAME}. Every method blocks, and fails with a {@link Refusal} where Kafka is the cause.
 */
@Singleton
public final class FeedCredentials {
    private static final int PASSWORD_LENGTH = 40;
    private static final int SCRAM_ITERATIONS = 4096;
    /** Well within the gateway's deadline, so that the caller hears the cause. */
    private static final int TIMEOUT_MILLIS = 4_000;

    private final Map<String, Object> connection;
    private final FeedListener listener;
    private final String topic;
    private final String userPrefix;

    FeedCredentials(
            @Identifier("default-kafka-broker") Map<String, Object> connection,
            KafkaSettings kafka,
            FeedSettings feed) {
        this.connection = new HashMap<>(connection);
        this.connection.keySet().retainAll(AdminClientConfig.configNames());
        this.listener = FeedListener.of(feed, connection);
        this.topic = kafka.prefix().orElse("") + Topics.of(BillingEvent.getDescriptor());
        this.userPrefix = kafka.prefix().orElse("") + "tarn.billing.";
    }

    public synchronized BillingCredential create(String name) {
        BillingCredential credential = named(name);
        return withAdmin(admin -> {
            requireNoRightsForAll(admin);
            if (names(admin).contains(name)) {
                throw new Refusal(
                                Reason.ALREADY_EXISTS,
                                "There is already a billing credential %s. For a new password, rotate it."
                                        .formatted(Refusal.quote(name)))
                        .with("credential", name);
            }
            try {
                return issue(admin, credential);
            } catch (ExecutionException e) {
                remove(admin, credential);
                throw e;
            }
        });
    }

    /** If this fails midway, nobody knows the password until it is done again. */
    public synchronized BillingCredential rotate(String name) {
        BillingCredential credential = named(name);
        return withAdmin(admin -> {
            requireNoRightsForAll(admin);
            requireKnown(admin, name);
            return issue(admin, credential);
        });
    }

    public synchronized BillingCredential revoke(String name) {
        BillingCredential credential = named(name);
        return withAdmin(admin -> {
            requireKnown(admin, name);
            remove(admin, credential);
            return credential;
        });
    }

    /** By name. */
    public List<BillingCredential> list() {
        return withAdmin(this::names).stream().sorted().map(this::describe).toList();
    }

    private BillingCredential issue(Admin admin, BillingCredential credential)
            throws InterruptedException, ExecutionException {
        AccessControlEntry mayRead =
                new AccessControlEntry(principal(credential), "*", AclOperation.READ, AclPermissionType.ALLOW);
        admin.createAcls(List.of(
                        new AclBinding(new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL), mayRead),
                        new AclBinding(
                                new ResourcePattern(
                                        ResourceType.GROUP, credential.getGroupPrefix(), PatternType.PREFIXED),
                                mayRead)))
                .all()
                .get();
        BillingCredential issued = listener.withPassword(credential, Secrets.random(PASSWORD_LENGTH));
        alter(
                admin,
                new UserScramCredentialUpsertion(
                        issued.getUsername(),
                        new ScramCredentialInfo(FeedListener.MECHANISM, SCRAM_ITERATIONS),
                        issued.getPassword()));
        Optional<String> excess = FeedTrial.excess(listener, issued);
        if (excess.isPresent()) {
            remove(admin, credential);
            throw unsuitable(
                    "default-deny",
                    ("Kafka let the credential %s, so it was revoked."
                                    + " Set allow.everyone.if.no.acl.found=false, and give %s no rights by hand.")
                            .formatted(excess.get(), principal(credential)));
        }
        return issued;
    }

    /** The rights go first: a user who is left without them is still listed, and can be revoked again. */
    private static void remove(Admin admin, BillingCredential credential)
            throws InterruptedException, ExecutionException {
        try {
            admin.deleteAcls(List.of(rightsOf(principal(credential)))).all().get();
            alter(admin, new UserScramCredentialDeletion(credential.getUsername(), FeedListener.MECHANISM));
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof ResourceNotFoundException)) {
                throw e;
            }
        }
    }

    /** A broker with no authorizer fails the question itself. */
    private static void requireNoRightsForAll(Admin admin) throws InterruptedException, ExecutionException {
        Collection<AclBinding> rights =
                admin.describeAcls(rightsOf("User:*")).values().get();
        if (!rights.isEmpty()) {
            AclBinding everyones = rights.iterator().next();
            throw unsuitable(
                    "default-deny",
                    ("Kafka lets every user %s the %s %s, and so would let a billing system."
                                    + " Give that right to named users in place of User:*.")
                            .formatted(
                                    everyones.entry().operation(),
                                    everyones.pattern().resourceType(),
                                    Refusal.quote(everyones.pattern().name())));
        }
    }

    private void requireKnown(Admin admin, String name) throws InterruptedException, ExecutionException {
        if (!names(admin).contains(name)) {
            throw Refusal.notFound("credential", name);
        }
    }

    private List<String> names(Admin admin) throws InterruptedException, ExecutionException {
        return admin.describeUserScramCredentials().users().get().stream()
                .filter(user -> user.startsWith(userPrefix))
                .map(user -> user.substring(userPrefix.length()))
                .toList();
    }

    private BillingCredential named(String name) {
        return describe(Names.label("name", name, 2, 32));
    }

    /** A name holds no dot, so one user's group prefix never starts another's. */
    private BillingCredential describe(String name) {
        return BillingCredential.newBuilder()
                .setName(name)
                .setUsername(userPrefix + name)
                .setTopic(topic)
                .setGroupPrefix(userPrefix + name + ".")
                .setBootstrapServers(listener.bootstrapServers())
                .setSecurityProtocol(listener.protocol().name)
                .setSaslMechanism(FeedListener.MECHANISM.mechanismName())
                .build();
    }

    private static String principal(BillingCredential credential) {
        return "User:" + credential.getUsername();
    }

    private static AclBindingFilter rightsOf(String principal) {
        return new AclBindingFilter(
                ResourcePatternFilter.ANY,
                new AccessControlEntryFilter(principal, null, AclOperation.ANY, AclPermissionType.ALLOW));
    }

    private static void alter(Admin admin, UserScramCredentialAlteration change)
            throws InterruptedException, ExecutionException {
        admin.alterUserScramCredentials(List.of(change)).all().get();
    }

    static Admin impatientAdmin(Map<String, Object> connection) {
        Map<String, Object> config = new HashMap<>(connection);
        config.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, TIMEOUT_MILLIS);
        config.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, TIMEOUT_MILLIS);
        return Admin.create(config);
    }

    private <T> T withAdmin(Work<T> work) {
        try (Admin admin = impatientAdmin(connection)) {
            return work.run(admin);
        } catch (ExecutionException e) {
            throw explain(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unavailable();
        }
    }

    private RuntimeException explain(ExecutionException failure) {
        Throwable cause = failure.getCause();
        if (cause instanceof SecurityDisabledException) {
            return unsuitable(
                    "authorizer",
                    "Kafka has no authorizer, so any user of it can read every topic."
                            + " Set authorizer.class.name on its brokers and controllers.");
        }
        if (cause instanceof ClusterAuthorizationException) {
            return unsuitable(
                    "rights", "Tarn's own Kafka user may not manage users and ACLs. Allow it ALTER on the cluster.");
        }
        if (cause instanceof AuthenticationException || cause instanceof UnsupportedVersionException) {
            return unsuitable(
                    "scram",
                    ("Kafka at %s takes no %s sign-in over %s (%s). Enable it there,"
                                    + " or name a listener that has it in TARN_FEED_BOOTSTRAP_SERVERS.")
                            .formatted(
                                    listener.bootstrapServers(),
                                    FeedListener.MECHANISM.mechanismName(),
                                    listener.protocol(),
                                    cause.getMessage()));
        }
        if (cause instanceof TopicAuthorizationException) {
            return unsuitable(
                    "rights",
                    "Kafka keeps the credential from " + topic + " in spite of its ACL. Look for one that denies it.");
        }
        return cause instanceof RetriableException ? unavailable() : new IllegalStateException(cause);
    }

    private static Refusal unsuitable(String lacks, String message) {
        return new Refusal(Reason.BROKER_UNSUITABLE, message).with("lacks", lacks);
    }

    private Refusal unavailable() {
        return new Refusal(
                        Reason.UNAVAILABLE,
                        "Kafka, or its listener for billing systems at %s, does not answer. Try again."
                                .formatted(listener.bootstrapServers()))
                .with("service", "kafka");
    }

    private interface Work<T> {
        T run(Admin admin) throws InterruptedException, ExecutionException;
    }
}
