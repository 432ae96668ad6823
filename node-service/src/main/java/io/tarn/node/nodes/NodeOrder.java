package io.tarn.node.nodes;

import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import com.google.common.primitives.Longs;
import io.tarn.contracts.Refusal;
import io.tarn.kit.api.Page;
import io.tarn.kit.rules.Rule;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The order of a list of nodes. Those that tie go by name, which no two share. */
@Rule
record NodeOrder(Key key, boolean descending) {
    private static final Pattern FORM = Pattern.compile("(name|cpu|memory|accelerators)(?:\\s+(asc|desc))?");
    private static final int RANK_DIGITS = 19;

    enum Key {
        NAME,
        CPU,
        MEMORY,
        ACCELERATORS
    }

    static NodeOrder parse(String orderBy) {
        Matcher words =
                FORM.matcher(orderBy.isBlank() ? "name" : orderBy.strip().toLowerCase(Locale.ROOT));
        if (!words.matches()) {
            throw Refusal.invalid(
                    "orderBy",
                    "must be name, cpu, memory or accelerators, which ' desc' may follow, not " + Refusal.quote(orderBy)
                            + ".");
        }
        return new NodeOrder(Key.valueOf(words.group(1).toUpperCase(Locale.ROOT)), "desc".equals(words.group(2)));
    }

    /** A node's place, as a page token holds it. */
    String placeOf(Outline node) {
        return key == Key.NAME
                ? node.name()
                : Strings.padStart(Long.toString(rank(node)), RANK_DIGITS, '0') + node.name();
    }

    /** The first so many in order, from after a place; from the start if that is empty. */
    List<Outline> firstAfter(String place, Stream<Outline> nodes, int most) {
        return nodes.filter(place.isEmpty() ? node -> true : isAfter(place))
                .collect(Comparators.least(most, (one, other) -> compare(one, rank(other), other.name())));
    }

    private Predicate<Outline> isAfter(String place) {
        if (key == Key.NAME) {
            return node -> compare(node, 0, place) > 0;
        }
        Long rank = place.length() < RANK_DIGITS ? null : Longs.tryParse(place.substring(0, RANK_DIGITS));
        if (rank == null) {
            throw Page.badToken();
        }
        String name = place.substring(RANK_DIGITS);
        return node -> compare(node, rank, name) > 0;
    }

    private int compare(Outline node, long otherRank, String otherName) {
        if (key == Key.NAME && descending) {
            return otherName.compareTo(node.name());
        }
        int byRank = Long.compare(rank(node), otherRank);
        return byRank == 0 ? node.name().compareTo(otherName) : byRank;
    }

    private long rank(Outline node) {
        long amount = switch (key) {
            case NAME -> 0;
            case CPU -> node.cpuMillis();
            case MEMORY -> node.memoryBytes();
            case ACCELERATORS -> node.acceleratorMillis();
        };
        return descending ? Long.MAX_VALUE - amount : amount;
    }
}
