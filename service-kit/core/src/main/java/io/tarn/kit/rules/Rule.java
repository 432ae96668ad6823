package io.tarn.kit.rules;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks code that decides and does nothing: plain functions and values, with no framework, database, Kafka or clock.
 * It may use the JDK, the contracts and other such code. An architecture test holds it to that.
 */
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface Rule {}
