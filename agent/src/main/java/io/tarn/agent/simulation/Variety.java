package io.tarn.agent.simulation;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.tarn.agent.v1.RunSpec;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * How the figures of a run that its environment does not pin differ between moments and between devices. All of it
 * follows from the seed, so nothing is kept while a run lasts.
 */
record Variety(long seed, Set<Figure> unpinned) {
    static final Variety NONE = new Variety(0, Set.of());

    private static final double PINNED_DIP = 0.1;
    private static final double MOST_BELOW_OTHER_DEVICES = 0.15;
    private static final double SECONDS_A_LAG = 5;

    enum Figure {
        CPUS(0.4),
        MEMORY(0.2),
        GPU_PERCENT(0.35),
        GPU_MEMORY(0.15);

        private final double dip;

        Figure(double dip) {
            this.dip = dip;
        }

        String variable() {
            return "TARN_SIMULATED_" + name();
        }
    }

    static Variety of(RunSpec run) {
        return new Variety(
                Objects.hash(run.getJobId(), run.getRank()),
                Stream.of(Figure.values())
                        .filter(figure -> !run.containsEnvironment(figure.variable()))
                        .collect(toSet()));
    }

    static Variety parse(String line) {
        List<String> words = List.of(line.split(" ", -1));
        return new Variety(
                Long.parseLong(words.get(0)),
                words.stream().skip(1).map(Figure::valueOf).collect(toSet()));
    }

    /** For the journal. */
    String line() {
        return Stream.concat(Stream.of(seed), unpinned.stream().sorted())
                .map(String::valueOf)
                .collect(joining(" "));
    }

    Wave wave(Figure figure, double peak, double periodSeconds) {
        return new Wave(peak, unpinned.contains(figure) ? figure.dip : PINNED_DIP, periodSeconds);
    }

    /** The part of the run's figure that the device at this place among its own has. */
    double share(Figure figure, int place) {
        return unpinned.contains(figure) ? 1 - MOST_BELOW_OTHER_DEVICES * chance(figure, place, -1) : 1;
    }

    /** The wave as it was a little earlier: a rough line, which still lies within the run's minimum and peak. */
    double sample(Figure figure, Wave wave, int place, double seconds) {
        if (!unpinned.contains(figure)) {
            return wave.at(seconds);
        }
        double longestLag = Math.min(seconds, wave.periodSeconds() / 4);
        return wave.at(seconds - longestLag * chance(figure, place, (long) (seconds / SECONDS_A_LAG)));
    }

    private double chance(Figure figure, int place, long moment) {
        long device = new SplittableRandom(Objects.hash(seed, figure.name(), place)).nextLong();
        return new SplittableRandom(device + moment).nextDouble();
    }
}
