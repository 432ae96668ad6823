package io.tarn.kit.rules;

import io.tarn.contracts.Refusal;
import java.util.function.Function;

/** What a rule answers: a plan to carry out, or why not. */
@Rule
public sealed interface Decision<T> {
    static <T> Decision<T> accept(T plan) {
        return new Accepted<>(plan);
    }

    static <T> Decision<T> refuse(Refusal refusal) {
        return new Refused<>(refusal);
    }

    /** The plan. For a use case, whose transaction a refusal should end. */
    T orThrow();

    default <R> Decision<R> map(Function<T, R> next) {
        return this instanceof Refused<T> refused ? refuse(refused.refusal()) : accept(next.apply(orThrow()));
    }

    default <R> Decision<R> then(Function<T, Decision<R>> next) {
        return this instanceof Refused<T> refused ? refuse(refused.refusal()) : next.apply(orThrow());
    }

    record Accepted<T>(T plan) implements Decision<T> {
        @Override
        public T orThrow() {
            return plan;
        }
    }

    record Refused<T>(Refusal refusal) implements Decision<T> {
        @Override
        public T orThrow() {
            throw refusal;
        }
    }
}
