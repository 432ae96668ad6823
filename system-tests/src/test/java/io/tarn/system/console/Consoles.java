package io.tarn.system.console;

import io.tarn.system.harness.SharedInstallation;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Gives a test a new {@link Console} for each such parameter, and fails it at its end if one of them saw a fault. */
final class Consoles implements BeforeAllCallback, ParameterResolver, AfterEachCallback {
    private static final Namespace NAMESPACE = Namespace.create(Consoles.class);

    /** Those of the test that is running. Each class has its own instance of this one, and runs its tests in turn. */
    private final List<Console> open = new ArrayList<>();

    @Override
    public void beforeAll(ExtensionContext context) {
        context.getStore(NAMESPACE).put(Chromium.class, new Chromium());
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Console.class
                && context.getTestMethod().isPresent();
    }

    @Override
    public Console resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Console console = new Console(
                SharedInstallation.of(context), context.getStore(NAMESPACE).get(Chromium.class, Chromium.class));
        open.add(console);
        return console;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        try {
            List<String> faults =
                    open.stream().flatMap(console -> console.faults().stream()).toList();
            if (!faults.isEmpty() || context.getExecutionException().isPresent()) {
                photograph(context);
            }
            if (!faults.isEmpty()) {
                throw new AssertionError("The browser saw faults:\n" + String.join("\n", faults));
            }
        } finally {
            open.forEach(console -> console.page().context().close());
            open.clear();
        }
    }

    private void photograph(ExtensionContext context) {
        for (int index = 0; index < open.size(); index++) {
            if (!open.get(index).page().isClosed()) {
                open.get(index)
                        .screenshot("failed-%s-%s-%d"
                                .formatted(
                                        context.getRequiredTestClass().getSimpleName(),
                                        context.getRequiredTestMethod().getName(),
                                        index + 1));
            }
        }
    }
}
