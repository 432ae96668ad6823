package io.tarn.node.machines;

import io.tarn.agent.v1.Hello;
import io.tarn.contracts.AgentCredentials;
import io.tarn.contracts.Refusal;
import io.tarn.kit.rules.Rule;
import java.util.List;
import java.util.stream.Stream;

/** Which secrets an agent may offer for its machine. */
@Rule
public final class Credentials {
    private static final int SHORTEST = 32;

    private Credentials() {}

    static void checkStrength(String credential) {
        if (credential.length() < SHORTEST) {
            throw Refusal.invalid("credential", "must have at least " + SHORTEST + " characters.");
        }
    }

    public static void check(Hello hello) {
        if (hello.getFormerCredentialsCount() > AgentCredentials.MOST_FORMER) {
            throw Refusal.overLimit("former credentials", AgentCredentials.MOST_FORMER);
        }
        if (hello.getFormerCredentialsCount() > 0) {
            checkStrength(hello.getCredential());
        }
    }

    /** The latest first. */
    public static List<String> offered(Hello hello) {
        return Stream.concat(Stream.of(hello.getCredential()), hello.getFormerCredentialsList().stream())
                .toList();
    }
}
