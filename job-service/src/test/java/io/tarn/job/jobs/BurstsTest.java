package io.tarn.job.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.TaskArray;
import io.tarn.scheduler.model.Ticket;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class BurstsTest {
    private static final Duration DELAY = Duration.ofSeconds(3);
    private static final Demand DEMAND = new Demand(1000, 1, 0, Set.of(), 1, false, Set.of(), false, "", false);

    private Bursts bursts = new Bursts(DELAY);
    private Instant now = Instant.parse("2027-01-04T06:00:00Z");
    private long sequence;

    @Test
    void aUserWhoWaitsForEachReplyIsNeverDelayed() {
        for (int job = 0; job < 1_000; job++) {
            assertThat(commit("ada", 1)).isEmpty();
            assertThat(after(1)).isEmpty();
        }
    }

    @Test
    void theFirstOfABurstStartAtOnceAndTheRestWhenItPauses() {
        assertThat(commit("ada", 8)).isEmpty();
        assertThat(commit("ada", 8)).isEmpty();
        List<Ticket> aside = new ArrayList<>(commit("ada", 8));
        aside.addAll(commit("ada", 1));

        assertThat(aside).hasSize(9);
        assertThat(commit("bob", 8)).isEmpty();
        assertThat(bursts.deadline()).hasValue(now.plus(DELAY));
        assertThat(after(199)).isEmpty();
        assertThat(after(1)).isEqualTo(aside);
        assertThat(bursts.deadline()).isEmpty();
        assertThat(commit("ada", 8)).isEmpty();
    }

    @Test
    void aBurstThatSetNothingAsideEndsThoughNobodyLooks() {
        bursts.arrived("ada", 20, now);
        now = now.plus(Bursts.PAUSE);
        assertThat(commit("ada", 1)).isEmpty();
    }

    @Test
    void aClockThatIsPutBackEndsABurst() {
        List<Ticket> aside = commit("ada", 20);
        assertThat(after(-3_600_000)).hasSize(20).isEqualTo(aside);
    }

    @Test
    void aDelayOfZeroSetsNothingAside() {
        bursts = new Bursts(Duration.ZERO);
        assertThat(commit("ada", 256)).isEmpty();
    }

    @Test
    void everyJobComesBackOnceAndByTheFirstLookAfterItsDelay() {
        for (int seed = 0; seed < 20; seed++) {
            Random random = new Random(seed);
            Map<Ticket, Instant> aside = new HashMap<>();
            int most = 0;
            for (int step = 0; step < 1_000; step++) {
                commit("user" + random.nextInt(3), 1 + random.nextInt(4)).forEach(job -> aside.put(job, now));
                most = Math.max(most, aside.size());
                after(random.nextInt(30))
                        .forEach(job -> assertThat(aside.remove(job)).isNotNull());
                assertThat(aside.values()).allMatch(since -> since.plus(DELAY).isAfter(now));
            }
            assertThat(most).isGreaterThan(100);
            assertThat(after(200)).containsExactlyInAnyOrderElementsOf(aside.keySet());
        }
    }

    /** Gives those that are set aside. */
    private List<Ticket> commit(String user, int jobs) {
        bursts.arrived(user, jobs, now);
        List<Ticket> aside = new ArrayList<>();
        for (int count = 0; count < jobs; count++) {
            Ticket job = new Ticket(
                    "job" + ++sequence,
                    sequence,
                    0,
                    new Account("default", user),
                    DEMAND,
                    Ticket.NO_TIME_LIMIT,
                    TaskArray.NONE,
                    1);
            if (bursts.setAside(user, job, now)) {
                aside.add(job);
            }
        }
        return aside;
    }

    private List<Ticket> after(long millis) {
        now = now.plusMillis(millis);
        return bursts.takeDue(now);
    }
}
