package io.tarn.pool;
import java.util.TreeMap;
import java.util.LinkedHashMap;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Map;
import java.util.List;
import java.time.LocalDate;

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
 private long termStart;
 private long termEnd;
 private long termMonths;

 static final class ModelSeat {
  final TreeMap<Long, Boolean> working = new TreeMap<>(Map.of(0L, false));
  final List<long[]> payments = new ArrayList<>();
  long meteredUntil = Long.MAX_VALUE;
  long cents;
  boolean open = true;

  boolean isPrepaid() { return !payments.isEmpty(); }
 }

 List<ModelSeat> open(boolean prepaid) { return seats.values().stream().filter(seat -> seat.open && seat.isPrepaid() == prepaid).toList(); }

 /** Starts a term of a month, or joins the one there is. */
 void prepay(List<ModelSeat> joining, long now) {
  if (open(true).isEmpty()) { termStart = now; termEnd = midnightAMonthAfter(now); termMonths = 1; }
  long price = rounded(monthlyPrice * termMonths * (termEnd / HOUR - now / HOUR), termEnd / HOUR - termStart / HOUR);
  for (ModelSeat seat : joining) { seat.meteredUntil = now; pay(seat, price, now, termEnd); }
 }

 void renew() {
  long from = termEnd;
  termEnd = midnightAMonthAfter(from - 1);
  termMonths++;
  open(true).forEach(seat -> pay(seat, monthlyPrice, from, termEnd));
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
    if (second < seat.meteredUntil && seat.working.floorEntry(second).getValue()) { centSeconds += hourlyPrices.floorEntry(second).getValue(); }
    if ((second + 1) % HOUR == 0) { hundredMillionths += rounded(centSeconds * 1_000_000, HOUR); centSeconds = 0; }
   }
   totals.put(id, BigDecimal.valueOf(hundredMillionths, 8));
  });
  return totals;
 }

 private static void pay(ModelSeat seat, long price, long from, long until) { seat.payments.add(new long[] {price, from, until}); seat.cents += price; }

 private static long midnightAMonthAfter(long time) { return (LocalDate.ofEpochDay(time / DAY).plusMonths(1).toEpochDay() + 1) * DAY; }

 private static long rounded(long dividend, long divisor) { return (2 * dividend + divisor) / (2 * divisor); }
}