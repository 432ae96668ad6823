package io.tarn.pool;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a pool should cost, worked out apart from the product's code: second by second, in whole numbers, in UTC. Times are
 * seconds since the epoch, and prices are cents.
 */
final class BillingModel {
    private static final long HOUR = 3_600;
    private static final long DAY = 86_400;
    final Map<String, ModelSeat> seats = new LinkedHashMap<>();
    final TreeMap<Long, Long> hourlyPrices = new TreeMap<>(Map.of(0L, 360L));
    long monthlyPrice = 100_000;
    /** When the term began, and when each of its months ends. */
    private final List<Long> bounds = new ArrayList<>();

    static final class ModelSeat {
        final TreeMap<Long, Boolean> working = new TreeMap<>(Map.of(0L, false));
        final List<long[]> payments = new ArrayList<>();
        long meteredUntil = Long.MAX_VALUE;
        long cents;
        boolean open = true;

        boolean isPrepaid() {
            return !payments.isEmpty();
        }
    }

    List<ModelSeat> open(boolean prepaid) {
        return seats.values().stream()
                .filter(seat -> seat.open && seat.isPrepaid() == prepaid)
                .toList();
    }

    /** Starts a term of a month, or joins the one there is. */
    void prepay(List<ModelSeat> joining, long now) {
        if (open(true).isEmpty()) {
            bounds.clear();
            bounds.addAll(List.of(now, midnightAMonthAfter(now)));
        }
        for (ModelSeat seat : joining) {
            seat.meteredUntil = now;
            for (int i = 1; i < bounds.size(); i++) {
                long from = Math.max(now, bounds.get(i - 1));
                long until = bounds.get(i);
                pay(
                        seat,
                        rounded(monthlyPrice * (until / HOUR - from / HOUR), until / HOUR - bounds.get(i - 1) / HOUR),
                        from,
                        until);
            }
        }
    }

    void renew() {
        long from = bounds.get(bounds.size() - 1);
        long until = midnightAMonthAfter(from - 1);
        bounds.add(until);
        open(true).forEach(seat -> pay(seat, monthlyPrice, from, until));
    }

    void unsubscribe(ModelSeat seat, long now) {
        for (long[] payment : seat.payments) {
            long paid = payment[0];
            long consumed = rounded(paid * (now / HOUR - payment[1] / HOUR), payment[2] / HOUR - payment[1] / HOUR);
            seat.cents -= now < payment[1] ? paid : Math.max(0, paid - consumed - rounded(paid, 10));
        }
    }

    /** By seat, between two clock hours. */
    Map<String, BigDecimal> totals(long from, long until) {
        Map<String, BigDecimal> totals = new TreeMap<>();
        seats.forEach((id, seat) -> {
            long hundredMillionths = seat.cents * 1_000_000;
            long centSeconds = 0;
            for (long second = from; second < until; second++) {
                if (second < seat.meteredUntil
                        && seat.working.floorEntry(second).getValue()) {
                    centSeconds += hourlyPrices.floorEntry(second).getValue();
                }
                if ((second + 1) % HOUR == 0) {
                    hundredMillionths += rounded(centSeconds * 1_000_000, HOUR);
                    centSeconds = 0;
                }
            }
            totals.put(id, BigDecimal.valueOf(hundredMillionths, 8));
        });
        return totals;
    }

    private static void pay(ModelSeat seat, long price, long from, long until) {
        seat.payments.add(new long[] {price, from, until});
        seat.cents += price;
    }

    private static long midnightAMonthAfter(long time) {
        return (LocalDate.ofEpochDay(time / DAY).plusMonths(1).toEpochDay() + 1) * DAY;
    }

    private static long rounded(long dividend, long divisor) {
        return (2 * dividend + divisor) / (2 * divisor);
    }
}
