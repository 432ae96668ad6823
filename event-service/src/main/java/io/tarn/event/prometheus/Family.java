package io.tarn.event.prometheus;

import io.tarn.kit.rules.Rule;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** The series of one name: one for each thing of which the value is known. */
@Rule
record Family<T>(String name, String type, String help, Predicate<T> known, ToDoubleFunction<T> value) {
    /** Up to here a double holds every whole number. */
    private static final double EXACT = 0x1p53;

    /** A node, a device or a run, with the labels of its series. */
    record Subject<T>(Labels labels, T measured) {}

    static <T> Family<T> gauge(String name, String help, Predicate<T> known, ToDoubleFunction<T> value) {
        return new Family<>(name, "gauge", help, known, value);
    }

    /** Of a value that is always known. */
    static <T> Family<T> gauge(String name, String help, ToDoubleFunction<T> value) {
        return gauge(name, help, any -> true, value);
    }

    static <T> Family<T> flag(String name, String help, Predicate<T> known, Predicate<T> set) {
        return gauge(name, help, known, measured -> set.test(measured) ? 1 : 0);
    }

    static <T> Family<T> counter(String name, String help, Predicate<T> known, ToDoubleFunction<T> value) {
        return new Family<>(name, "counter", help, known, value);
    }

    String header() {
        return "# HELP " + name + " " + help + "\n# TYPE " + name + " " + type + "\n";
    }

    /** Of subjects whose value is known. They carry no time, so a series ends at the first scrape that lacks it. */
    String samples(List<Subject<T>> subjects) {
        StringBuilder lines = new StringBuilder();
        for (Subject<T> subject : subjects) {
            double number = value.applyAsDouble(subject.measured());
            if (Double.isFinite(number)) {
                lines.append(name).append('{').append(subject.labels().text()).append("} ");
                lines.append(text(number)).append('\n');
            }
        }
        return lines.toString();
    }

    private static String text(double number) {
        return number == Math.rint(number) && Math.abs(number) <= EXACT
                ? Long.toString((long) number)
                : Double.toString(number);
    }
}
