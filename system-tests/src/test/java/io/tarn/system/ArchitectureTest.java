package io.tarn.system;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.tarn.system.harness.Installation;
import java.time.Clock;
import java.time.Instant;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final String[] CONTRACTS = {"io.tarn.contracts..", "io.tarn.*.v1"};
    private static final String[] SERVERS = {
        "io.tarn.pool..", "io.tarn.node..", "io.tarn.job..", "io.tarn.event..", "io.tarn.gateway.."
    };

    private static final JavaClasses TARN = new ClassFileImporter()
            .importPaths(Stream.of(
                            "service-kit/core",
                            "service-kit/store",
                            "scheduler",
                            "pool-service",
                            "node-service",
                            "job-service",
                            "event-service",
                            "gateway",
                            "agent",
                            "cli",
                            "examples",
                            "deploy/local")
                    .map(module -> Installation.CHECKOUT.resolve(module + "/target/classes"))
                    .toList());

    private static final DescribedPredicate<JavaClass> RULES = describe("rules", ArchitectureTest::isRule);

    @ParameterizedTest
    @CsvSource({
        "pool,kit",
        "node,kit",
        "job,kit scheduler",
        "event,kit",
        "gateway,kit",
        "kit,kit",
        "agent,agent",
        "local,local",
        "scheduler,scheduler",
        "cli,agent local scheduler"
    })
    void aModuleUsesOnlyItselfTheContractsAndItsOwnKit(String module, String others) {
        String[] allowed = Stream.of((module + " " + others).split(" "))
                .map(name -> "io.tarn." + name + "..")
                .toArray(String[]::new);
        classes()
                .that()
                .resideInAPackage("io.tarn." + module + "..")
                .should()
                .onlyDependOnClassesThat(resideInAnyPackage(allowed)
                        .or(resideInAnyPackage(CONTRACTS))
                        .or(DescribedPredicate.not(resideInAnyPackage("io.tarn.."))))
                .check(TARN);
    }

    @Test
    void onlyTheGatewayCallsAService() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "io.tarn.pool..", "io.tarn.node..", "io.tarn.job..", "io.tarn.event..", "io.tarn.kit..")
                .should()
                .dependOnClassesThat(describe(
                        "are gRPC clients",
                        type -> type.getName().matches("io\\.grpc\\.(Managed)?Channel.*|io\\.tarn\\..*Stub")))
                .check(TARN);
    }

    @Test
    void ofAllTheServicesOnlyTheWebhookSenderHasAnHttpClient() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "io.tarn.pool..", "io.tarn.node..", "io.tarn.job..", "io.tarn.event..", "io.tarn.kit..")
                .and()
                .doNotHaveFullyQualifiedName("io.tarn.event.webhooks.WebhookSender")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(".*HttpClient")
                .check(TARN);
    }

    @Test
    void theCommandAndTheAgentUseOnlyThePublicApi() {
        noClasses()
                .that()
                .resideInAnyPackage("io.tarn.cli..", "io.tarn.agent..", "io.tarn.scheduler..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.tarn.internal..", "io.tarn.events..")
                .check(TARN);
    }

    @Test
    void theExamplesNeedNothingOfTarnsButThePartnersStubs() {
        classes()
                .that()
                .resideInAPackage("io.tarn.examples.partner")
                .should()
                .onlyDependOnClassesThat(resideInAnyPackage("io.tarn.examples..", "io.tarn.api.v1")
                        .or(DescribedPredicate.not(resideInAnyPackage("io.tarn.."))))
                .check(TARN);
        classes()
                .that()
                .resideInAnyPackage("io.tarn.examples", "io.tarn.examples.billing")
                .should()
                .onlyDependOnClassesThat(resideInAnyPackage(
                        "io.tarn.examples",
                        "io.tarn.examples.billing",
                        "java..",
                        "com.fasterxml..",
                        "org.apache.kafka.."))
                .check(TARN);
    }

    @Test
    void onlyTheKitSpeaksToKafka() {
        noClasses()
                .that()
                .resideInAnyPackage(SERVERS)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.kafka..", "org.eclipse.microprofile.reactive.messaging..")
                .check(TARN);
    }

    @Test
    void rulesUseOnlyValuesAndOtherRules() {
        classes()
                .that(RULES)
                .should()
                .onlyDependOnClassesThat(RULES.or(resideInAnyPackage(CONTRACTS))
                        .or(resideInAnyPackage(
                                "io.tarn.kit.rules",
                                "com.google.protobuf..",
                                "com.google.common.hash",
                                "org.jspecify.."))
                        .or(resideInAnyPackage(
                                "java.lang..",
                                "java.math",
                                "java.nio",
                                "java.nio.charset",
                                "java.time..",
                                "java.util",
                                "java.util.function",
                                "java.util.regex",
                                "java.util.stream"))
                        .or(describe(
                                "arrays of primitives",
                                type -> type.getBaseComponentType().isPrimitive())))
                .check(TARN);
        noClasses()
                .that(RULES)
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Clock.class, Random.class, Thread.class)
                .check(TARN);
    }

    @Test
    void serversTakeTheTimeFromTheInjectedClock() {
        noClasses()
                .that()
                .resideInAnyPackage(SERVERS)
                .or()
                .resideInAPackage("io.tarn.kit..")
                .should()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .check(TARN);
    }

    private static boolean isRule(JavaClass type) {
        JavaClass element = type.getBaseComponentType();
        return element.getPackageName().startsWith("io.tarn.scheduler")
                || element.isAnnotatedWith("io.tarn.kit.rules.Rule")
                || element.getEnclosingClass().filter(ArchitectureTest::isRule).isPresent();
    }
}
