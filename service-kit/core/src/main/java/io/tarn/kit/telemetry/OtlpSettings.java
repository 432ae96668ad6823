package io.tarn.kit.telemetry;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Where and what to export.
 *
 * @param endpoint without a slash at its end
 */
record OtlpSettings(String endpoint, Map<String, String> headers, double sampleRatio, Duration metricsInterval) {
    /** Empty if no endpoint is set. The function gives a setting by its property's name. */
    static Optional<OtlpSettings> read(Function<String, Optional<String>> settings) {
        return settings.apply("tarn.otlp.endpoint")
                .map(endpoint -> new OtlpSettings(
                        endpoint(endpoint),
                        settings.apply("tarn.otlp.headers")
                                .map(OtlpSettings::headers)
                                .orElse(Map.of()),
                        ratio(settings.apply("tarn.otlp.sample.ratio").orElse("1")),
                        interval(settings.apply("tarn.otlp.metrics.interval").orElse("60s"))));
    }

    private static String endpoint(String text) {
        require(
                text.matches("https?://[\\w.:\\[\\]-]+(/[\\w./-]*)?"),
                "TARN_OTLP_ENDPOINT must look like http://host:4318, with no password in it.");
        return text.replaceFirst("/+$", "");
    }

    private static Map<String, String> headers(String text) {
        Map<String, String> headers = new TreeMap<>();
        for (String pair : text.split(",", -1)) {
            require(
                    pair.strip().matches("[\\w-]+=[ -~]+"),
                    "TARN_OTLP_HEADERS must be NAME=value pairs of printable ASCII, separated by commas.");
            String[] parts = pair.strip().split("=", 2);
            headers.put(parts[0], parts[1]);
        }
        return headers;
    }

    private static double ratio(String text) {
        require(text.matches("0(\\.\\d+)?|1(\\.0+)?"), "TARN_OTLP_SAMPLE_RATIO must be from 0 to 1, such as 0.05.");
        return Double.parseDouble(text);
    }

    private static Duration interval(String text) {
        require(text.matches("[1-9]\\d{0,4}s"), "TARN_OTLP_METRICS_INTERVAL must be a number of seconds, such as 60s.");
        return Duration.ofSeconds(Long.parseLong(text.replace("s", "")));
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }

    @Override
    public String toString() {
        return endpoint;
    }
}
