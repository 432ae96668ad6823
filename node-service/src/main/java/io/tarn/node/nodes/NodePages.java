package io.tarn.node.nodes;

import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import com.google.common.primitives.Longs;
import io.tarn.kit.api.Page;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Cuts nodes in some order into pages. */
record NodePages(NodeOrder order) {
    private static final int RANK_DIGITS = 19;

    /** A node's place, as a page token holds it. */
    String placeOf(Outline node) {
        return order.key() == NodeOrder.Key.NAME
                ? node.name()
                : Strings.padStart(Long.toString(order.rank(node)), RANK_DIGITS, '0') + node.name();
    }

    /** The first so many in order, from after a place; from the start if that is empty. */
    List<Outline> firstAfter(String place, Stream<Outline> nodes, int most) {
        return nodes.filter(place.isEmpty() ? node -> true : isAfter(place))
                .collect(Comparators.least(most, (one, other) -> order.compare(one, order.rank(other), other.name())));
    }

    private Predicate<Outline> isAfter(String place) {
        if (order.key() == NodeOrder.Key.NAME) {
            return node -> order.compare(node, 0, place) > 0;
        }
        Long rank = place.length() < RANK_DIGITS ? null : Longs.tryParse(place.substring(0, RANK_DIGITS));
        if (rank == null) {
            throw Page.badToken();
        }
        String name = place.substring(RANK_DIGITS);
        return node -> order.compare(node, rank, name) > 0;
    }
}
