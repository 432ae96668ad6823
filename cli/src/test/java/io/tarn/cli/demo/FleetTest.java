package io.tarn.cli.demo;

import static java.time.temporal.ChronoUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.api.v1.Job;
import io.tarn.api.v1.SubmitJobRequest;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class FleetTest {
    @Test
    void everyFlavorHasMachinesToSpare() {
        assertThat(Fleet.FLAVORS)
                .allSatisfy(flavor -> assertThat(Fleet.POOLS.stream()
                                .filter(pool -> pool.flavor().equals(flavor))
                                .mapToInt(DemoPool::seats)
                                .sum())
                        .isBetween(1, flavor.approved() - 3));
    }

    @Test
    void whatRunsAtFirstIsStillRunningADayLater() {
        assertThat(Fleet.POOLS)
                .flatMap(DemoPool::jobs)
                .filteredOn(job -> job.part() == DemoJob.Part.RUNS)
                .isNotEmpty()
                .allSatisfy(job -> {
                    SubmitJobRequest request = job.request();
                    long each = Long.parseLong(request.getCommand(1));
                    long turns = request.hasArray()
                            ? Long.parseLong(request.getArray().getIndexes().replace("1-", ""))
                                    / request.getArray().getMaxRunning()
                            : 1;
                    assertThat(Duration.ofSeconds(each * turns)).isGreaterThan(Duration.ofDays(1));
                    assertThat(request.getTimeLimit().getSeconds()).isGreaterThan(each);
                });
    }

    @Test
    void jobsHaveNamesOfTheirOwnAndTypesThatTheirPoolTakes() {
        assertThat(Fleet.POOLS).allSatisfy(pool -> {
            assertThat(pool.jobs()).map(DemoJob::name).doesNotHaveDuplicates();
            assertThat(pool.jobs()).map(job -> job.requestIn(pool).getType()).isSubsetOf(pool.jobTypes());
        });
    }

    @Test
    void aLastingJobIsMissingOnceItHasEndedAndAnyOtherOnlyIfItNeverWas() {
        DemoJob lasting = DemoJob.of(DemoJob.Part.RUNS, "fit", Duration.ofDays(2), "1", "1Gi", "0");
        DemoJob brief = DemoJob.of(DemoJob.Part.ENDS, "fit", Duration.ofSeconds(2), "1", "1Gi", "0");
        Job ended =
                Job.newBuilder().setName("fit").setState(Job.State.CANCELLED).build();
        Job queued = ended.toBuilder().setState(Job.State.QUEUED).build();

        assertThat(lasting.isMissingFrom(List.of(ended))).isTrue();
        assertThat(lasting.isMissingFrom(List.of(ended, queued))).isFalse();
        assertThat(brief.isMissingFrom(List.of(ended))).isFalse();
        assertThat(brief.isMissingFrom(
                        List.of(queued.toBuilder().setName("other").build())))
                .isTrue();
    }

    @Test
    void onEveryDayOneTermIsNearItsEndWithMoreLeftThanTheFeeAndAnotherIsInGrace() {
        DemoTerm near = Fleet.INFERENCE.term().orElseThrow();
        DemoTerm expired = Fleet.LEGACY.term().orElseThrow();

        assertThat(LocalDate.of(2027, 1, 1).datesUntil(LocalDate.of(2029, 1, 1)))
                .allSatisfy(today -> {
                    LocalDate expiry = start(near, today).plusMonths(near.months());
                    assertThat(DAYS.between(today, expiry))
                            .isBetween(6L, 9L)
                            .isGreaterThan(DAYS.between(start(near, today), expiry) / 10 + 1);
                    assertThat(DAYS.between(start(expired, today).plusMonths(expired.months()), today))
                            .isBetween(1L, 6L);
                });
    }

    private static LocalDate start(DemoTerm term, LocalDate today) {
        return LocalDate.ofInstant(term.start(today.atTime(13, 30).toInstant(ZoneOffset.UTC)), ZoneOffset.UTC);
    }
}
