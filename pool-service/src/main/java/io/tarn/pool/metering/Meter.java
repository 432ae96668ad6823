package io.tarn.pool.metering;

import static java.util.stream.Collectors.groupingBy;

import io.tarn.api.v1.Charge;
import io.tarn.events.v1.NodeChanged;
import io.tarn.kit.rules.Rule;
import io.tarn.kit.rules.Times;
import io.tarn.pool.ledger.Charges;
import io.tarn.pool.money.Tariff;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The time for which a seat is paid by use, and all that is known of it. What it owes depends on the facts' own times
 * alone, never on when or how often they were heard.
 *
 * @param working from each time on, whether the seat had a working node; before the first, it had none
 * @param prices from each time on, the price of an hour; before the first, nothing
 */
@Rule
public record Meter(
        String seat,
        Instant start,
        Optional<Instant> end,
        NavigableMap<Instant, Boolean> working,
        NavigableMap<Instant, BigDecimal> prices) {
    private static final BigDecimal SECONDS_AN_HOUR = BigDecimal.valueOf(3600);

    /** A node that was drained or is leaving still works, unless it is broken too: its project could run jobs on it. */
    public static boolean works(NodeChanged node) {
        return switch (node.getState()) {
            case AVAILABLE -> true;
            case DRAINING, PAUSED, DELETING -> !node.getOutOfOrder();
            default -> false;
        };
    }

    /** How far it can be charged: to its end, or else to the last clock hour. */
    public Instant horizon(Instant now, Tariff tariff) {
        return end.filter(time -> !time.isAfter(now))
                .orElseGet(() -> Collections.max(List.of(start, tariff.hourOf(now))));
    }

    /** When there is next something to charge; never, once it has been charged to its end. */
    public Optional<Instant> nextDue(Instant now, Tariff tariff) {
        Instant nextHour = tariff.hourAfter(now);
        return end.isEmpty()
                ? Optional.of(nextHour)
                : end.filter(now::isBefore).map(time -> Collections.min(List.of(time, nextHour)));
    }

    /**
     * The lines that make the ledger right from one time's hour on.
     *
     * @param ledger the seat's charges, at least from that hour on
     */
    public List<Charge> settle(Instant from, Instant now, List<Charge> ledger, Tariff tariff) {
        Instant horizon = horizon(now, tariff);
        NavigableMap<Instant, Charge> charged = new TreeMap<>();
        ledger.stream()
                .filter(charge -> charge.getKind() == Charge.Kind.USAGE)
                .forEach(charge -> charged.put(tariff.hourOf(Times.fromProto(charge.getPeriodStart())), charge));
        Map<String, List<Charge>> adjustments = ledger.stream().collect(groupingBy(Charge::getCorrects));
        List<Charge> lines = new ArrayList<>();
        // An end that was heard of late can lie before hours that have been charged.
        for (Instant hour = tariff.hourOf(from);
                (hour.isBefore(horizon) && start.isBefore(horizon)) || charged.ceilingKey(hour) != null;
                hour = tariff.hourAfter(hour)) {
            Instant next = tariff.hourAfter(hour);
            Charge owed =
                    usage(Collections.max(List.of(hour, start)), Collections.min(List.of(next, end.orElse(next))));
            Charge first = charged.get(hour);
            if (first != null) {
                correction(first, adjustments.getOrDefault(first.getId(), List.of()), owed)
                        .ifPresent(lines::add);
            } else if (Charges.amount(owed).signum() > 0) {
                lines.add(owed);
            }
        }
        return lines;
    }

    private static Optional<Charge> correction(Charge first, List<Charge> adjustments, Charge owed) {
        BigDecimal difference =
                Charges.amount(owed).subtract(Charges.amount(first)).subtract(Charges.sum(adjustments));
        int seconds = owed.getSeconds()
                - first.getSeconds()
                - adjustments.stream().mapToInt(Charge::getSeconds).sum();
        return difference.signum() == 0
                ? Optional.empty()
                : Optional.of(Charges.adjustment(first, adjustments.size() + 1, difference)
                        .setSeconds(seconds)
                        .build());
    }

    private Charge usage(Instant from, Instant to) {
        long seconds = 0;
        BigDecimal priceSeconds = BigDecimal.ZERO;
        Instant time = from;
        while (time.isBefore(to)) {
            Instant change = Collections.min(List.of(
                    to,
                    Objects.requireNonNullElse(working.higherKey(time), to),
                    Objects.requireNonNullElse(prices.higherKey(time), to)));
            if (at(working, time, false)) {
                long length = change.getEpochSecond() - time.getEpochSecond();
                seconds += length;
                priceSeconds =
                        priceSeconds.add(at(prices, time, BigDecimal.ZERO).multiply(BigDecimal.valueOf(length)));
            }
            time = change;
        }
        BigDecimal amount = priceSeconds.divide(SECONDS_AN_HOUR, Tariff.USAGE_PLACES, RoundingMode.HALF_UP);
        return Charges.draft(Charge.Kind.USAGE, seat, from, to, amount)
                .setSeconds((int) seconds)
                .build();
    }

    private static <T> T at(NavigableMap<Instant, T> changes, Instant time, T beforeAll) {
        Map.Entry<Instant, T> latest = changes.floorEntry(time);
        return latest == null ? beforeAll : latest.getValue();
    }
}
