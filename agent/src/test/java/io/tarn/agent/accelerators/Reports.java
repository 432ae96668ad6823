package io.tarn.agent.accelerators;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.protobuf.TextFormat;
import io.tarn.api.v1.AcceleratorReading;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The makers' reports, and what is expected of them. */
final class Reports {
    private static final Path DATA =
            Path.of(System.getProperty("tarn.data", System.getProperty("tarn.checkout") + "/../shared/data"));

    private Reports() {}

    /** Skips the test where the file is not to be had. */
    static String real(String name) throws IOException {
        assumeTrue(Files.isDirectory(DATA), "The public data is not beside this checkout.");
        return Files.readString(DATA.resolve(name));
    }

    static AcceleratorReading reading(String fields) {
        try {
            return TextFormat.parse(fields, AcceleratorReading.class);
        } catch (TextFormat.ParseException e) {
            throw new IllegalArgumentException(e);
        }
    }

    static List<AcceleratorReading> readings(Survey survey) {
        return survey.devices().stream().map(Survey.Device::reading).toList();
    }
}
