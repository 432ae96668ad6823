package io.tarn.system.harness;

import java.util.Map;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Gives tests one {@link Installation}, started once and stopped after the last of them. Each leaves it running. Classes
 * use it at the same time, so one that stops a process, or reads what all projects write, must be {@link Isolated}.
 *
 * <p>With {@code -Dinstallation=HOME} it is the one already running there. With {@code -Dreplicas=2} each
 * service has two processes.
 */
public final class SharedInstallation implements ParameterResolver {
    private static final Map<String, String> SETTINGS =
            Map.of("TARN_NODES_READING_INTERVAL", "2s", "TARN_LOCAL_REPLICAS", System.getProperty("replicas", "1"));

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Installation.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return of(context);
    }

    public static Installation of(ExtensionContext context) {
        Installation tarn = context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .computeIfAbsent(Installation.class, type -> create(), Installation.class);
        synchronized (SharedInstallation.class) {
            if (!tarn.attached && tarn.firstStart().isEmpty()) {
                tarn.up();
            }
        }
        tarn.setBusy(!context.getRequiredTestClass().isAnnotationPresent(Isolated.class));
        return tarn;
    }

    private static Installation create() {
        String home = System.getProperty("installation");
        return home == null
                ? new Installation(SETTINGS).withProvisioner().fromArchive()
                : Installation.attachedTo(Installation.CHECKOUT.resolve(home));
    }
}
