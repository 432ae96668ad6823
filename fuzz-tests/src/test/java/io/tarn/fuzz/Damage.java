package io.tarn.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tuple;

/** Good input with a few changes, which gets further into a parser than noise does. */
public final class Damage {
    private static final Pattern TOKEN = Pattern.compile("(?s)\\d+|\\p{L}+|.");
    private static final int LONG_RUN = 5_000;

    private static final Arbitrary<String> PIECES = Arbitraries.oneOf(
            Arbitraries.of(" \t\n\r\"'\\#=:,;+-%[]{}()<>@$?!&*|/._~".split("")),
            Arbitraries.of(
                    "\0", "\u0085", "\u00a0", "\u2028", "\ufeff", "\u0663", "\u0130", "😀", "%00", "%ff", "\\ud800"),
            Arbitraries.of(
                    "0",
                    "-1",
                    "1",
                    "255",
                    "999999999",
                    "2147483647",
                    "2147483648",
                    "9223372036854775807",
                    "9".repeat(20),
                    "1e999",
                    "0.0000000001",
                    "NaN",
                    "null"),
            Arbitraries.strings().ofMaxLength(4));

    private Damage() {}

    public static Arbitrary<String> to(String... samples) {
        Arbitrary<Integer> place =
                Arbitraries.integers().between(0, 99_999).withDistribution(RandomDistribution.uniform());
        Arbitrary<Kind> kind = Arbitraries.frequency(
                Tuple.of(10, Kind.DELETE),
                Tuple.of(20, Kind.REPLACE),
                Tuple.of(15, Kind.INSERT),
                Tuple.of(15, Kind.COPY),
                Tuple.of(2, Kind.CUT),
                Tuple.of(1, Kind.REPEAT));
        Arbitrary<Change> change = Combinators.combine(
                        kind, place, place, Arbitraries.integers().between(1, 4), PIECES)
                .as(Change::new);
        return Combinators.combine(
                        Arbitraries.of(samples), change.list().ofMinSize(1).ofMaxSize(4))
                .as(Damage::apply)
                .withoutEdgeCases();
    }

    private static String apply(String sample, List<Change> changes) {
        String text = sample;
        for (Change change : changes) {
            text = change.apply(text);
        }
        // Bytes never decode to half of a surrogate pair.
        return new String(text.getBytes(UTF_8), UTF_8);
    }

    private enum Kind {
        DELETE,
        REPLACE,
        INSERT,
        COPY,
        CUT,
        REPEAT
    }

    /** Places and lengths count tokens: numbers, words and single signs. */
    private record Change(Kind kind, int place, int source, int length, String piece) {
        String apply(String text) {
            int[] starts =
                    TOKEN.matcher(text).results().mapToInt(MatchResult::start).toArray();
            int at = place % (starts.length + 1);
            int from = source % (starts.length + 1);
            String before = tokens(text, starts, 0, at);
            String rest = text.substring(before.length());
            return before
                    + switch (kind) {
                        case DELETE -> tokens(text, starts, at + length, starts.length);
                        case REPLACE -> piece + tokens(text, starts, at + 1, starts.length);
                        case INSERT -> piece + rest;
                        case COPY -> tokens(text, starts, from, from + length) + rest;
                        case CUT -> "";
                        case REPEAT -> run(tokens(text, starts, at, at + length)) + rest;
                    };
        }

        private static String run(String part) {
            return part.length() > 40 ? part : part.repeat(LONG_RUN);
        }

        private static String tokens(String text, int[] starts, int first, int end) {
            return first >= starts.length
                    ? ""
                    : text.substring(starts[first], end >= starts.length ? text.length() : starts[end]);
        }
    }
}
