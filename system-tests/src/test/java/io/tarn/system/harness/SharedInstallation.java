package io.tarn.system.harness;

import java.util.Map;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Gives tests one {@link Installation}, started once and stopped after the last of them. Each leaves it running. Classes
 * use it at the same time, so one that stops a process, or reads what all projects write, must be {@link Isolated}.
 */
public final class SharedInstallation implements ParameterResolver {
    private static final Map<String, String> SETTINGS = Map.of("TARN_NODES_READING_INTERVAL", "2s");

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Installation.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Installation tarn = context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .computeIfAbsent(
                        Installation.class, type -> new Installation(SETTINGS).withProvisioner(), Installation.class);
        synchronized (SharedInstallation.class) {
            if (tarn.firstStart().isEmpty()) {
                tarn.up();
            }
        }
        tarn.setBusy(!context.getRequiredTestClass().isAnnotationPresent(Isolated.class));
        return tarn;
    }
}
