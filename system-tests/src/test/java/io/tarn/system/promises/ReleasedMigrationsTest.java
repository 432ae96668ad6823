package io.tarn.system.promises;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.system.harness.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Flyway does not start a service whose database has applied a migration that has since changed or gone. */
class ReleasedMigrationsTest {
    static Stream<Arguments> released() throws IOException {
        return Files.readAllLines(Installation.CHECKOUT.resolve(".ci/released/migrations.sha256")).stream()
                .map(line -> line.split("  ", 2))
                .map(columns -> Arguments.of(columns[1], columns[0]));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("released")
    void aReleasedMigrationNeverChanges(String migration, String digest) {
        Path file = Installation.CHECKOUT.resolve(migration);

        assertThat(file)
                .as("%s is released: put it back as it was, and write a new migration", migration)
                .hasDigest("SHA-256", digest);
    }
}
