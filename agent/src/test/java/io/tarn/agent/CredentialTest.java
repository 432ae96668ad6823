package io.tarn.agent;

import static io.tarn.agent.FakeNodeService.REJOIN_TOKEN;
import static io.tarn.agent.FakeNodeService.shell;
import static io.tarn.agent.FakeNodeService.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.identity.Identity;
import io.tarn.agent.v1.Hello;
import io.tarn.contracts.AgentCredentials;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CredentialTest {
    @RegisterExtension
    final AgentFixture fixture = new AgentFixture();

    @Test
    void aRotationIsSavedAndLeavesRunsAlone() throws IOException {
        FakeMachine machine = fixture.connect();
        String first = machine.credential;
        String run = machine.start(shell("echo started; sleep 600"));
        machine.firstLine(run);

        machine.askForRotation();
        soon().until(() -> machine.hellos.size() == 2);

        assertThat(saved().credential()).isEqualTo(machine.credential).isNotEqualTo(first);
        assertThat(machine.hellos.get(0).getAbilitiesList()).contains(Hello.Ability.ROTATION);
        assertThat(machine.hellos.get(1).getFormerCredentialsList()).containsExactly(first);
        assertThat(machine.hellos.get(1).getRunIdsList()).containsExactly(run);
    }

    @Test
    void anAgentThatDiedAfterSavingANewCredentialStillGetsIn() throws IOException {
        FakeMachine machine = fixture.connect();
        fixture.stopAgents();
        Identity rotated = saved().rotated();
        rotated.save(fixture.state());

        fixture.connect();

        soon().until(() -> machine.credential.equals(rotated.credential()));
        assertThat(fixture.service.machines).hasSize(1);
    }

    @Test
    void aCredentialThatCannotBeSavedIsNeverOffered() throws IOException {
        FakeMachine machine = fixture.connect();
        String first = machine.credential;
        Path file = fixture.state().resolve(Identity.FILE);
        Files.delete(file);
        Files.createDirectories(file.resolve("in the way"));

        machine.askForRotation();
        soon().until(() -> fixture.notices.stream().anyMatch(notice -> notice.contains("cannot be rotated")));
        machine.disconnect();
        soon().until(() -> machine.hellos.size() == 2);

        assertThat(machine.credential).isEqualTo(first);
    }

    @Test
    void aRevokedAgentStopsThoughItHasAJoinTokenAndComesBackOnlyWithItsOwn() throws IOException {
        FakeMachine machine = fixture.connect();
        Identity before = saved();
        fixture.stopAgents();
        machine.revoked = true;

        assertThat(fixture.failureOf(fixture.options())).hasMessageContainingAll("revoked", "--machine bench");
        assertThat(fixture.failureOf(fixture.options().rejoinToken("spent"))).hasMessageContaining("has expired");
        assertThat(saved()).isEqualTo(before);
        fixture.connect(fixture.options().rejoinToken(REJOIN_TOKEN));

        soon().until(() -> machine.hellos.size() == 2);
        assertThat(fixture.service.machines).hasSize(1);
        assertThat(saved().tag()).isEqualTo(before.tag());
        assertThat(machine.credential).isNotEqualTo(before.credential());
    }

    @Test
    void anIdentityFromBeforeRotationOpensAndKeepsOnlySoManyCredentials() throws IOException {
        Files.writeString(fixture.folder.resolve(Identity.FILE), "version=1\ntag=ab\ncredential=old\nmachine=m\n");
        Identity identity = Identity.load(fixture.folder).orElseThrow();
        assertThat(identity.formerCredentials()).isEmpty();

        for (int count = 0; count < AgentCredentials.MOST_FORMER; count++) {
            identity = identity.rotated();
        }

        assertThat(identity.formerCredentials()).endsWith("old");
        assertThat(identity.rotated().formerCredentials())
                .hasSize(AgentCredentials.MOST_FORMER)
                .doesNotContain("old");
    }

    private Identity saved() throws IOException {
        return Identity.load(fixture.state()).orElseThrow();
    }
}
