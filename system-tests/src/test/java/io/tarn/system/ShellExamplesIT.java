package io.tarn.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.tarn.system.harness.Installation;
import io.tarn.system.harness.SharedInstallation;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

/** Types the pages' shell examples as they stand. Each line must succeed, unless its comment says "exits N". */
@ExtendWith(SharedInstallation.class)
@Isolated("It leaves the installation stopped")
@Order(Integer.MAX_VALUE)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ShellExamplesIT {
    private static final Pattern BLOCK = Pattern.compile("^```sh\n(.*?)^```$", Pattern.MULTILINE | Pattern.DOTALL);
    private static final Pattern EXITS = Pattern.compile("#.* exits (\\d+)");

    private final Installation tarn;

    ShellExamplesIT(Installation tarn) {
        assumeFalse(tarn.attached, "Others may be using an installation that the tests did not start");
        this.tarn = tarn;
    }

    @Test
    @Order(1)
    void theQuickStartUpToItsLastLine() throws IOException {
        String said = type("docs/quick-start.md", "tarn down");

        assertThat(said.lines()).contains("hi", "done");
        assertThat(said).contains("4 GPUs", "ABNORMAL", "sim-a100-3");
    }

    @Test
    @Order(2)
    void theReadmeExceptForTheBuildThatRunsThis() throws IOException {
        String said = type("README.md", "mvn verify");

        assertThat(said.lines()).contains("hi", "notes.txt");
        assertThat(said).contains("demo-training", "sim-gpu-3");
        assertThat(tarn.processes()).isEmpty();
    }

    private String type(String page, String leftOut) throws IOException {
        List<String> lines = BLOCK.matcher(Files.readString(Installation.CHECKOUT.resolve(page)))
                .results()
                .flatMap(block -> block.group(1).lines())
                .filter(line -> !line.isBlank())
                .toList();
        assertThat(lines).filteredOn(line -> line.startsWith(leftOut)).hasSize(1);
        String script = lines.stream()
                .filter(line -> !line.startsWith(leftOut))
                .map(ShellExamplesIT::checked)
                .collect(Collectors.joining());
        return tarn.besideTheCommand("export TMPDIR=\"$PWD\"; echo mine > notes.txt\n" + script)
                .succeeds();
    }

    private static String checked(String line) {
        Matcher exits = EXITS.matcher(line);
        return """
                printf '$ %%s\\n' '%s' >&2
                %s
                [ $? = %s ] || exit 1
                """.formatted(line.replace("'", "'\\''"), line, exits.find() ? exits.group(1) : "0");
    }
}
