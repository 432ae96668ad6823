package io.tarn.cli.api;

import io.tarn.api.v1.Reason;
import io.tarn.contracts.Refusal;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Calls for which some refusal is an ordinary answer: they give nothing then. */
public final class Refusals {
    private Refusals() {}

    public static <T> Optional<T> unless(Reason expected, Supplier<T> call) {
        return unless(Set.of(expected), call);
    }

    public static <T> Optional<T> unless(Collection<Reason> expected, Supplier<T> call) {
        try {
            return Optional.of(call.get());
        } catch (RuntimeException e) {
            if (Refusal.in(e).map(Refusal::reason).filter(expected::contains).isPresent()) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
