package io.tarn.system.console;

import io.tarn.system.harness.SharedInstallation;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/** Marks a class whose tests take the shared {@code Installation}, and a {@link Console} for each person at a browser. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith({SharedInstallation.class, Consoles.class})
@interface ConsoleTest {}
