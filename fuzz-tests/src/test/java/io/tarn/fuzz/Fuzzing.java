package io.tarn.fuzz;

import java.util.Optional;
import java.util.function.Supplier;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/** Gives each property of a subclass {@code -Dtries} inputs, made from {@code -Dseed}. */
@AddLifecycleHook(value = Fuzzing.Effort.class, propagateTo = PropagationMode.ALL_DESCENDANTS)
public abstract class Fuzzing {
    /** Empty if the parser refuses its input with this type of error, which must have a message. Any other fails the test. */
    protected static <T> Optional<T> unlessRefused(Class<? extends RuntimeException> error, Supplier<T> parser) {
        try {
            return Optional.of(parser.get());
        } catch (RuntimeException failure) {
            if (failure.getClass() != error || failure.getMessage() == null) {
                throw failure;
            }
            return Optional.empty();
        }
    }

    public static final class Effort implements AroundPropertyHook {
        @Override
        public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property) {
            // An example has no input to vary.
            if (context.targetMethod().getParameterCount() > 0) {
                context.attributes().setTries(Integer.getInteger("tries", 500));
            }
            context.attributes().setSeed(System.getProperty("seed", "1"));
            return property.execute();
        }
    }
}
