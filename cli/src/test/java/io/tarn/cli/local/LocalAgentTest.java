package io.tarn.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.cli.CommandTest;
import io.tarn.local.home.Layout;
import io.tarn.local.home.Settings;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LocalAgentTest extends CommandTest {
    @Test
    void upFailsAtOnceWithTheAgentsOwnSentence() throws InterruptedException {
        Layout home = new Layout(folder.resolve("home"));
        Settings settings = new Settings(Map.of("TARN_LOCAL_USERS", "ada=no-such-account"));

        LocalAgent.serve(home, server.address().toString(), settings);

        assertThatThrownBy(() -> new Startup(home, shell()).within(Startup.FOR_A_STEP, () -> false))
                .hasMessageStartingWith("This machine's agent stopped. ")
                .hasMessageContaining("Unix user");
    }

    @Test
    void limitsAreOnUnlessASettingTurnsThemOff() {
        assertThat(limits(Map.of())).isTrue();
        assertThat(limits(Map.of("TARN_LOCAL_LIMITS", "off"))).isFalse();
        assertThatThrownBy(() -> limits(Map.of("TARN_LOCAL_LIMITS", "no"))).hasMessageContaining("'on' or 'off'");
    }

    private boolean limits(Map<String, String> settings) {
        return LocalAgent.options(new Layout(folder), server.address().toString(), new Settings(settings))
                .limits();
    }
}
