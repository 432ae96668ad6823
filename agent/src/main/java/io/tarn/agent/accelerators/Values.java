package io.tarn.agent.accelerators;

import io.tarn.api.v1.AcceleratorReading;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values in the makers' reports. Whatever is not a number, such as N/A, is unknown. */
final class Values {
    private static final Pattern NUMBER = Pattern.compile("(-?\\d{1,15}(?:\\.\\d{1,9})?) ?(%|[A-Za-z]{0,3})");
    private static final Pattern UNKNOWN = Pattern.compile(
            "(?i)\\[?(|-+|N/?A|Not Supported|Unknown Error|GPU is lost|GPU requires reset|Insufficient Permissions)]?");
    private static final Set<Integer> IDENTITY = Set.of(
            AcceleratorReading.INDEX_FIELD_NUMBER,
            AcceleratorReading.UUID_FIELD_NUMBER,
            AcceleratorReading.MODEL_FIELD_NUMBER,
            AcceleratorReading.VENDOR_FIELD_NUMBER,
            AcceleratorReading.MINOR_NUMBER_FIELD_NUMBER,
            AcceleratorReading.PCI_BUS_ID_FIELD_NUMBER,
            AcceleratorReading.CARD_FIELD_NUMBER,
            AcceleratorReading.CHIP_FIELD_NUMBER,
            AcceleratorReading.LOGICAL_ID_FIELD_NUMBER,
            AcceleratorReading.DRIVER_VERSION_FIELD_NUMBER,
            AcceleratorReading.MEMORY_TOTAL_BYTES_FIELD_NUMBER);

    private Values() {}

    static Optional<String> text(String raw) {
        return Optional.of(raw.strip()).filter(UNKNOWN.asMatchPredicate().negate());
    }

    /** Whatever its unit. */
    static Optional<Double> number(String text) {
        Matcher number = NUMBER.matcher(text);
        return number.matches() ? Optional.of(Double.valueOf(number.group(1))) : Optional.empty();
    }

    static Optional<Long> count(String text) {
        return number(text).filter(value -> value >= 0).map(Double::longValue);
    }

    static Optional<Integer> integer(String text) {
        return count(text).filter(value -> value <= Integer.MAX_VALUE).map(Long::intValue);
    }

    /** Both makers count in powers of two, even where they write MB, and mean that unit where they write none. */
    static Optional<Long> bytes(String text) {
        Optional<Integer> power = switch (text.replaceAll("[^A-Za-z]", "")) {
            case "B" -> Optional.of(0);
            case "KB", "KiB" -> Optional.of(10);
            case "", "MB", "MiB" -> Optional.of(20);
            case "GB", "GiB" -> Optional.of(30);
            default -> Optional.empty();
        };
        return number(text)
                .filter(amount -> amount >= 0)
                .flatMap(amount -> power.map(bits -> (long) Math.scalb(amount, bits)));
    }

    static AcceleratorReading.Builder identityOf(AcceleratorReading reading) {
        AcceleratorReading.Builder identity = reading.toBuilder();
        reading.getAllFields().keySet().stream()
                .filter(field -> !IDENTITY.contains(field.getNumber()))
                .forEach(identity::clearField);
        return identity;
    }

    static void addProblem(AcceleratorReading.Builder device, String sentence) {
        device.setHealthy(false).setProblem((device.getProblem() + " " + sentence).strip());
    }
}
