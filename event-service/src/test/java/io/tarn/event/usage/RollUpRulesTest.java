package io.tarn.event.usage;

import static io.tarn.api.v1.Metric.ACCELERATOR_HELD_MILLIS;
import static io.tarn.api.v1.Metric.ACCELERATOR_POWER_WATTS;
import static io.tarn.api.v1.Metric.ACCELERATOR_TEMPERATURE_CELSIUS;
import static io.tarn.api.v1.Metric.ACCELERATOR_UTILIZATION_PERCENT;
import static io.tarn.api.v1.Metric.CPU_USED_MILLIS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.util.Timestamps;
import io.tarn.api.v1.Held;
import io.tarn.api.v1.Metric;
import io.tarn.api.v1.NodeReading;
import io.tarn.events.v1.NodeMeasured;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RollUpRulesTest {
    private static final long DAY = 20_000L * 86_400;
    private static final Block.Column CPU = new Block.Column(Device.NONE, CPU_USED_MILLIS);

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void everyTierSummarisesTheSumsAtEachInstantAndKeepsTheGaps(int seed) {
        Random random = new Random(seed);
        double reporting = random.nextDouble();
        Map<Subject, TreeMap<Long, Integer>> sums = new HashMap<>();
        Map<Subject, List<Block>> blocks = new HashMap<>();
        for (long time = DAY - 3_600; time < DAY + 7_200; time += random.nextInt(20) == 0 ? 900 : 60) {
            Minute minute = new Minute(
                    time,
                    any -> true,
                    (subject, block) -> blocks.computeIfAbsent(subject, none -> new ArrayList<>())
                            .add(stored(Tier.DETAIL, block)));
            for (int node = 0; node < 5; node++) {
                for (long slot = time; slot < time + 60; slot += 15) {
                    if (random.nextDouble() > reporting) {
                        continue;
                    }
                    String pool = "pool" + node % 2;
                    String job = "job" + random.nextInt(3);
                    String user = "user" + random.nextInt(2);
                    int cpu = random.nextInt(64_000);
                    minute.add(
                            pool,
                            "node" + node,
                            slot,
                            stored(Sample.of(
                                    Readings.running("", slot, job, user, cpu).build())));
                    for (Subject subject : List.of(
                            Subject.node(pool, "node" + node),
                            Subject.job(pool, job),
                            Subject.user(pool, user),
                            Subject.user("", user),
                            Subject.whole(pool),
                            Subject.whole(""))) {
                        sums.computeIfAbsent(subject, none -> new TreeMap<>()).merge(slot, cpu, Integer::sum);
                    }
                }
            }
            minute.finish();
        }

        assertThat(blocks.keySet()).isNotEmpty().isEqualTo(sums.keySet());
        sums.forEach((subject, bySlot) -> {
            List<Block> finer = blocks.getOrDefault(subject, List.of());
            for (Tier tier : Tier.values()) {
                Map<Long, Block> rolled = new HashMap<>();
                finer.forEach(block -> rolled.computeIfAbsent(
                                Tier.floor(block.start, tier.span), start -> Block.of(tier, start))
                        .add(block));
                finer = rolled.values().stream()
                        .map(block -> stored(tier, block))
                        .toList();
                assertSummarises(finer, tier, bySlot);
            }
        });
    }

    private static void assertSummarises(List<Block> blocks, Tier tier, SortedMap<Long, Integer> bySlot) {
        long counted = 0;
        for (Block block : blocks) {
            for (int position = 0; position < block.size; position++) {
                IntSummaryStatistics expected =
                        bySlot.subMap(block.timeOf(position), block.timeOf(position + 1)).values().stream()
                                .mapToInt(Integer::intValue)
                                .summaryStatistics();
                Cell cell = block.columns().getOrDefault(CPU, new Cell[block.size])[position];
                assertThat(cell == null).as(tier.name()).isEqualTo(expected.getCount() == 0);
                if (cell != null) {
                    assertThat(cell.minimum()).isEqualTo(expected.getMin());
                    assertThat(cell.maximum()).isEqualTo(expected.getMax());
                    assertThat(cell.mean()).isCloseTo(expected.getAverage(), within(1.0));
                    counted += cell.count();
                }
            }
        }
        assertThat(counted).isEqualTo(bySlot.size());
    }

    @Test
    void utilisationIsTheMeanOfTheDevicesThatKnowItAndTheUnknownIsNeverZero() {
        NodeReading.Builder large = Readings.running("large", DAY, "job", "ada", 1)
                .setHeld(0, Held.newBuilder().setAcceleratorMillis(2_000));
        Readings.device(large, 0, "")
                .setUtilizationPercent(90)
                .setTemperatureCelsius(70)
                .addRunIds("job-1");
        Readings.device(large, 1, "")
                .setUtilizationPercent(60)
                .setTemperatureCelsius(50)
                .addRunIds("job-1");
        Readings.device(large, 2, "");
        NodeReading.Builder small = Readings.of("small", DAY);
        Readings.device(small, 0, "").setUtilizationPercent(0).setTemperatureCelsius(30);
        Sample first = stored(Sample.of(large.build()));

        Values pool = new Values();
        pool.add(first.node());
        pool.add(stored(Sample.of(small.build())).node());
        pool.add(stored(Sample.of(Readings.of("plain", DAY).build())).node());

        assertThat(pool.get(ACCELERATOR_UTILIZATION_PERCENT)).isEqualTo(50);
        assertThat(pool.get(ACCELERATOR_TEMPERATURE_CELSIUS)).isEqualTo(70);
        assertThat(pool.get(ACCELERATOR_HELD_MILLIS)).isEqualTo(2_000);
        assertThat(pool.has(ACCELERATOR_POWER_WATTS)).isFalse();
        assertThat(first.devices().values())
                .map(device -> device.get(ACCELERATOR_HELD_MILLIS))
                .containsExactly(1_000.0, 1_000.0, 0.0);
        assertThat(first.devices().values())
                .map(device -> device.has(ACCELERATOR_UTILIZATION_PERCENT))
                .containsExactly(true, true, false);
    }

    @Test
    void stretchesThatMeetCountForEachSlotOnce() {
        Random random = new Random(1);
        List<Long> slots = new ArrayList<>();
        long millis = DAY * 1_000;
        for (int i = 0; i < 1_000; i++) {
            NodeMeasured.Builder measured = NodeMeasured.newBuilder().setStartTime(Timestamps.fromMillis(millis));
            millis += random.nextInt(30_000);
            for (long slot : Sample.slotsOf(
                    measured.setEndTime(Timestamps.fromMillis(millis)).build())) {
                slots.add(slot);
            }
        }

        assertThat(slots)
                .doesNotHaveDuplicates()
                .hasSize((int) (millis / 1_000 - DAY) / 15)
                .startsWith(DAY + 15);
    }

    @Test
    void aBlockIsStoredWhole() {
        Random random = new Random(1);
        List<Device> devices = List.of(
                new Device(0, "GPU-" + new UUID(random.nextLong(), random.nextLong())),
                Device.NONE,
                new Device(1, "GPU-ABC"),
                new Device(7, ""));
        for (int i = 0; i < 100; i++) {
            Block block = Block.of(Tier.HOURLY, DAY);
            for (int cell = 0; cell < 96; cell++) {
                Metric metric = Values.METRICS.get(random.nextInt(Values.METRICS.size()));
                double value = (double) (random.nextInt(-100, 1_000) * (1L << random.nextInt(30)));
                block.add(
                        new Block.Column(devices.get(cell % 4), metric),
                        block.timeOf(cell / 4 % 24),
                        new Cell(value - 1, value, value + 1, 1));
            }

            Block again = stored(Tier.HOURLY, block);

            assertThat(again.columns().keySet()).map(Block.Column::device).containsAll(devices);
            assertThat(again.columns()).containsExactlyEntriesOf(block.columns());
        }
    }

    private static Block stored(Tier tier, Block block) {
        return Packing.block(tier, block.start, Packing.pack(block));
    }

    private static Sample stored(Sample sample) {
        return Packing.sample(Packing.pack(sample.node()), Packing.pack(sample.devices()), Packing.pack(sample.runs()));
    }
}
