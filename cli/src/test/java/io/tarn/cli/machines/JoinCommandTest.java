package io.tarn.cli.machines;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.session.Trust;
import io.tarn.api.v1.CreateJoinTokenRequest;
import io.tarn.api.v1.IdentityServiceGrpc;
import io.tarn.api.v1.JoinToken;
import io.tarn.api.v1.MachineServiceGrpc;
import io.tarn.api.v1.User;
import io.tarn.cli.CommandTest;
import io.tarn.cli.api.Address;
import io.tarn.cli.api.Pins;
import io.tarn.local.listening.Listening;
import org.junit.jupiter.api.Test;

class JoinCommandTest extends CommandTest {
    private static final String PIN = "sha256:" + "ab".repeat(32);

    @Test
    void theLineHasTheOutwardAddressAndItsPinAndIsSafeInAShell() {
        Listening.of("[fd00::5]", null, null, null, null).write(shell().home());
        new Pins(shell()).keep(Address.parse("https://[fd00::5]:8443"), Trust.parse(PIN));
        server.answer(
                MachineServiceGrpc.getCreateJoinTokenMethod(),
                request -> JoinToken.newBuilder().setToken("it's $ecret").build());
        String line = "TARN_JOIN_TOKEN='it'\\''s $ecret' tarn agent --address 'https://[fd00::5]:8443'";

        assertThat(tarn("machine join-command --machine m1").out()).isEqualTo(line + " --pin " + PIN + "\n");
        assertThat(tarn("machine join-command --no-pin").out()).isEqualTo(line + "\n");
        assertThat(server.requests(CreateJoinTokenRequest.class).get(0).getMachine())
                .isEqualTo("m1");
    }

    @Test
    void aReturningMachineIsToldToKeepItsAgentsOptions() {
        Listening.of("tarn.example.com", null, null, null, null).write(shell().home());
        server.answer(
                MachineServiceGrpc.getCreateJoinTokenMethod(),
                request -> JoinToken.newBuilder()
                        .setToken(request.getMachine().isEmpty() ? "tarn-join-1" : "tarn-join-again-1")
                        .build());

        assertThat(tarn("machine join-command").err()).contains("in the foreground", "agent.env");
        assertThat(tarn("machine join-command --machine m1").err()).contains("the options that its agent had");
    }

    @Test
    void aNewPersonIsSentToTheOutwardAddressOnceThereIsOne() {
        server.answer(IdentityServiceGrpc.getCreateUserMethod(), request -> User.getDefaultInstance());
        assertThat(tarn("user create ann").out()).endsWith("tarn login --address " + server.address() + "\n");

        Listening.of("tarn.example.com", null, null, null, null).write(shell().home());
        new Pins(shell()).keep(Address.parse("https://tarn.example.com:8443"), Trust.parse(PIN));

        assertThat(tarn("user create bob").out())
                .contains("tarn login --address https://tarn.example.com:8443 --pin " + PIN);
    }

    @Test
    void noTokenIsMadeForAnInstallationThatIsNotEncrypted() {
        assertThat(tarn("machine join-command").err()).contains("tarn up --listen");
        assertThat(server.requests(CreateJoinTokenRequest.class)).isEmpty();
    }

    @Test
    void aPinIsNotTakenForAPlainAddress() {
        assertThat(tarn("agent --pin " + PIN).err()).contains("is not encrypted");
        assertThat(tarn("login --pin " + PIN).err()).contains("is not encrypted");
    }
}
