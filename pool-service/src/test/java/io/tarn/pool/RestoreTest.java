package io.tarn.pool;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.tarn.api.v1.Billing;
import io.tarn.api.v1.BillingEvent;
import io.tarn.kit.restore.AfterRestore;
import io.tarn.kit.restore.Restore;
import io.tarn.kit.restore.Restores;
import io.tarn.kit.testing.RealServers;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The installation goes on after its backup, and billing systems read that. Then its tables are put back. */
@QuarkusTest
@QuarkusTestResource(RealServers.class)
class RestoreTest extends RentalFixture {
    /** Each after those that it refers to. */
    private static final List<String> TABLES =
            List.of("pool", "seat", "meter", "meter_mark", "account", "account_month", "charge", "billing_event");

    @Inject
    Restores restores;

    @Inject
    AfterRestore step;

    @AfterEach
    void forgetTheRestore() {
        calendar.sql("delete from restore");
        calendar.sql("drop schema if exists backup cascade");
    }

    @Test
    void whatIsChargedAgainHasItsOldIdAndANewSequence() {
        rental.create(2, Rental.prepaid(1).setAutoRenew(true));
        String leaving = rental.fill(start).get(0);
        rental.resize(3, Billing.Mode.PAY_PER_USE);
        rental.fill(start);
        Instant backedUp = calendar.goTo("2025-01-25T21:30:00Z");
        List<BillingEvent> kept = rental.events();
        backUp();
        calendar.goTo("2025-01-26T03:30:00Z");
        rental.unsubscribe(leaving);
        calendar.goTo("2025-02-01T00:30:00Z");
        List<BillingEvent> lost = after(kept.size());

        calendar.goTo(backedUp);
        restore("2025-02-01T01:00:00Z");
        calendar.goTo("2025-01-26T09:30:00Z");
        rental.unsubscribe(leaving);
        calendar.goTo("2025-02-01T00:30:00Z");

        assertThat(rental.events()).startsWith(kept.toArray(BillingEvent[]::new));
        List<BillingEvent> anew = after(kept.size());
        assertThat(anew.get(0).getType()).isEqualTo(BillingEvent.Type.RESTORED);
        assertThat(anew.get(0).getRestore().getKeptSequence()).isEqualTo(kept.size());
        assertThat(anew.get(0).getSequence())
                .isGreaterThan(lost.get(lost.size() - 1).getSequence());
        assertThat(anew.get(anew.size() - 1).getSequence() - anew.get(0).getSequence())
                .isEqualTo(anew.size() - 1);
        assertThat(moneyIn(lost).values()).contains("USAGE", "PURCHASE", "REFUND", "ORDER_PLACED", "MONTH_CLOSED");
        assertThat(moneyIn(anew)).isEqualTo(moneyIn(lost));
    }

    @Test
    void aProjectThatTheBackupLacksRepeatsNoNumberAndNorDoesASecondRestore() {
        backUp();
        rental.create(1, Rental.prepaid(1));
        List<Long> seen = new ArrayList<>(sequences());
        for (String time : List.of("2025-01-01T10:00:00Z", "2025-01-01T10:00:01Z")) {
            restore(time);
            rental.create(1, Rental.prepaid(1));

            assertThat(rental.events().get(0).getType()).isEqualTo(BillingEvent.Type.RESTORED);
            assertThat(sequences().get(0)).isGreaterThan(Collections.max(seen));
            seen.addAll(sequences());
        }
    }

    @Test
    void aRestoreIsAppliedOnceHoweverOftenTheServiceStarts() {
        rental.create(1, Rental.prepaid(1));
        restores.apply(new Restore(start), step);
        restores.apply(new Restore(start), step);
        restores.apply(new Restore(start.minusSeconds(1)), step);

        assertThat(rental.events()).filteredOn(BillingEvent::hasRestore).hasSize(1);
    }

    private List<Long> sequences() {
        return rental.events().stream().map(BillingEvent::getSequence).toList();
    }

    private List<BillingEvent> after(int count) {
        return rental.events().stream().skip(count).toList();
    }

    /** What each id is of. */
    private static Map<String, String> moneyIn(List<BillingEvent> events) {
        return events.stream()
                .filter(event -> event.hasCharge() || event.hasOrder() || event.hasMonth())
                .collect(toMap(
                        BillingEvent::getId,
                        event -> event.hasCharge()
                                ? event.getCharge().getKind().name()
                                : event.getType().name()));
    }

    private void backUp() {
        calendar.sql("create schema backup");
        TABLES.forEach(table -> calendar.sql("create table backup.%1$s as table %1$s".formatted(table)));
    }

    private void restore(String time) {
        String all = String.join(", ", TABLES);
        String refill = TABLES.stream()
                .map("insert into %1$s table backup.%1$s;"::formatted)
                .collect(joining());
        String triggers =
                "alter table charge %1$s trigger append_only; alter table billing_event %1$s trigger append_only;";
        calendar.sql("do $$ begin lock %1$s; %2$s truncate %1$s; %3$s %4$s delete from restore; end $$"
                .formatted(all, triggers.formatted("disable"), refill, triggers.formatted("enable")));
        restores.apply(new Restore(Instant.parse(time)), step);
    }
}
