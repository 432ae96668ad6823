package io.tarn.scheduler;

import static io.tarn.scheduler.Ask.cpus;
import static io.tarn.scheduler.ExamplePool.minute;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Job.WaitCause;
import io.tarn.scheduler.model.Booking;
import io.tarn.scheduler.model.Eviction;
import io.tarn.scheduler.model.Wait;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class BookingsTest {
    private final ExamplePool pool = new ExamplePool();

    @Test
    void beforeMaintenanceOnlyJobsThatEndInTimeStart() {
        pool.node("A", 4, 0);
        book("A", Set.of(), false);
        pool.submit("open-ended", cpus(1));
        pool.submit("long", cpus(1).minutes(61));
        pool.submit("short", cpus(1).minutes(60));

        assertThat(pool.starts()).containsExactly("short");
        assertThat(pool.why("long"))
                .isEqualTo(
                        new Wait(
                                WaitCause.RESERVATION,
                                "its time limit would run into reservation works, from 2027-01-04T07:00:00Z until 2027-01-04T08:00:00Z"));
        assertThat(pool.estimates()).containsEntry("long", minute(120)).containsEntry("open-ended", minute(120));

        pool.at(60);
        assertThat(pool.starts()).isEmpty();
        assertThat(pool.scheduler.nextWake(pool.now)).contains(minute(120));
        pool.at(120);
        assertThat(pool.starts()).containsExactly("open-ended", "long");
        assertThat(pool.scheduler.nextWake(pool.now)).isEmpty();
    }

    @Test
    void itsUserGetsTheBookedNodesFirstAndNobodyElseDoes() {
        List.of("A", "B").forEach(name -> pool.node(name, 4, 0));
        book("B", Set.of("ana"), false);
        pool.at(60);
        pool.run("ana", cpus(1).by("ana"));
        pool.submit(2, "ben", cpus(3).by("ben").priority(9));

        assertThat(pool.nodesOf("ana")).containsExactly("B");
        assertThat(pool.starts()).containsExactly("ben1");
        assertThat(pool.why("ben2").reason())
                .isEqualTo("the free room is in reservation works, until 2027-01-04T08:00:00Z");
        pool.run("more", cpus(3).by("ana"));
    }

    @Test
    void aForcedBookingStopsOthersJobsAtItsStart() {
        pool.node("A", 4, 0);
        pool.run("ana", cpus(1).by("ana"));
        pool.run("ben", cpus(1).by("ben"));
        book("A", Set.of("ana"), true);
        assertThat(pool.evictions()).isEmpty();

        pool.at(60);
        assertThat(pool.cycle().evictions()).containsExactly(new Eviction("ben", "stopped for reservation works"));
        assertThat(pool.evictions()).isEmpty();
    }

    @Test
    void oneThatIsNotForcedLetsThemRunOn() {
        pool.node("A", 4, 0);
        pool.run("ben", cpus(1).by("ben"));
        book("A", Set.of(), false);
        pool.at(60);

        assertThat(pool.evictions()).isEmpty();
    }

    private void book(String node, Set<String> users, boolean force) {
        pool.scheduler.setBookings(List.of(new Booking("works", Set.of(node), users, minute(60), minute(120), force)));
    }
}
