package io.tarn.event.prometheus;

import io.tarn.api.v1.NodeReading;
import io.tarn.event.prometheus.Family.Subject;
import io.tarn.kit.rules.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The families that are about one kind of thing, and share its labels.
 *
 * @param subjects the things of that kind in a node's reading
 */
@Rule
record Group<T>(Function<NodeReading, Stream<Subject<T>>> subjects, List<Family<T>> families) {
    static final int SAMPLES_A_PIECE = 500;

    /** The text in order, with each family whole. No piece is written until it is asked for. */
    List<Supplier<String>> pieces(List<NodeReading> nodes) {
        List<Subject<T>> all = nodes.stream().flatMap(subjects).toList();
        List<Supplier<String>> pieces = new ArrayList<>();
        for (Family<T> family : families) {
            List<Subject<T>> known = all.stream()
                    .filter(subject -> family.known().test(subject.measured()))
                    .toList();
            for (int from = 0; from < known.size(); from += SAMPLES_A_PIECE) {
                String header = from == 0 ? family.header() : "";
                List<Subject<T>> some = known.subList(from, Math.min(from + SAMPLES_A_PIECE, known.size()));
                pieces.add(() -> header + family.samples(some));
            }
        }
        return pieces;
    }
}
