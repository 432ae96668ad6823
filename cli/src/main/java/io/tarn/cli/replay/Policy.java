package io.tarn.cli.replay;

import io.tarn.contracts.Refusal;
import io.tarn.scheduler.packing.BestFit;
import io.tarn.scheduler.packing.FirstFit;
import io.tarn.scheduler.packing.Packing;
import io.tarn.scheduler.packing.Spread;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** A pool's two placements, and the baselines to compare them with. */
enum Policy {
    PACK,
    SPREAD,
    BEST_FIT,
    FIRST_FIT;

    Packing packing() {
        return switch (this) {
            case PACK -> Packing.pack();
            case SPREAD -> new Spread();
            case BEST_FIT -> new BestFit();
            case FIRST_FIT -> new FirstFit();
        };
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static final class Converter implements ITypeConverter<Policy> {
        @Override
        public Policy convert(String text) {
            return Stream.of(values())
                    .filter(policy ->
                            policy.label().equalsIgnoreCase(text.strip().replace('_', '-')))
                    .findFirst()
                    .orElseThrow(() -> new TypeConversionException(
                            "it must be pack, spread, best-fit or first-fit, not " + Refusal.quote(text) + "."));
        }
    }
}
