package io.tarn.system.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

final class Tools {
    private Tools() {}

    /** Skips the test where the program is missing, except in CI. */
    static void require(String program) {
        boolean found = Stream.of(System.getenv("PATH").split(":", -1))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
        String problem = program + " is not on the PATH: .ci/run fetches it";
        if (System.getProperty("kubernetes.required") != null) {
            assertThat(found).as(problem).isTrue();
        }
        assumeTrue(found, problem);
    }
}
