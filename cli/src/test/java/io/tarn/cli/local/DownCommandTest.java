package io.tarn.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.agent.identity.Enrolment;
import io.tarn.agent.journal.Journal;
import io.tarn.cli.CommandTest;
import io.tarn.local.home.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DownCommandTest extends CommandTest {
    private Path entry;

    @BeforeEach
    void leaveARunInTheJournal() throws IOException {
        Layout home = new Layout(folder.resolve("home"));
        Files.createDirectories(home.run());
        Journal journal = Journal.open(home.localAgent().resolve(Enrolment.JOURNAL));
        journal.write("run", Map.of());
        entry = journal.activeFolder().resolve("run");
    }

    @Test
    void aRunWhoseKeeperIsDeadNeedsNoForce() {
        Result result = tarn("down");

        assertThat(result.exitCode()).isZero();
        assertThat(result.out()).isEqualTo("Tarn is not running.\n");
    }

    @Test
    void aLivingRunNeedsForceAndIsSaidToRunAgain() throws IOException {
        String script = "open E, '>>', shift; flock E, 2; syswrite E, qq(keeper=$$\\n); syswrite STDOUT, 1; sleep 600";
        Process keeper = new ProcessBuilder("perl", "-e", script, entry.toString()).start();
        try {
            assertThat(keeper.getInputStream().read()).isEqualTo('1');

            assertThat(tarn("down").err()).contains("1 job is running", "--force", "run again", "next 'tarn up'");
            assertThat(keeper.isAlive()).isTrue();
            assertThat(tarn("down --force").out())
                    .startsWith("Stopped 1 job, to run again from the beginning after the next 'tarn up'.\n");
        } finally {
            keeper.destroyForcibly();
        }
    }
}
