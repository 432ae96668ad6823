package io.tarn.node.readings;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.util.Durations;
import io.smallrye.mutiny.Uni;
import io.tarn.api.v1.MachineSkew;
import io.tarn.kit.events.SkewedMachines;
import io.tarn.kit.store.Database;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The machines whose readings are dated far from their arrival. */
@Singleton
final class MachineClocks implements SkewedMachines {
    private static final Duration TOLERATED = Duration.ofSeconds(10);
    private static final Duration REMEMBERED = Duration.ofMinutes(1);

    private final Map<String, Heard> byMachineId = new ConcurrentHashMap<>();
    private final Database database;
    private final Clock clock;

    MachineClocks(Database database, Clock clock) {
        this.database = database;
        this.clock = clock;
    }

    private record Heard(Duration skew, Instant time) {}

    void note(String machineId, Instant claimed, Instant arrived) {
        Duration skew = Duration.between(arrived, claimed);
        if (skew.abs().compareTo(TOLERATED) > 0) {
            byMachineId.put(machineId, new Heard(skew, arrived));
        } else {
            byMachineId.remove(machineId);
        }
    }

    @Override
    public Uni<List<MachineSkew>> list() {
        Instant longAgo = clock.instant().minus(REMEMBERED);
        byMachineId.values().removeIf(heard -> heard.time().isBefore(longAgo));
        Map<String, Heard> skewed = Map.copyOf(byMachineId);
        return database.transact(transaction ->
                        transaction.select("select id, name from machine where id = any ($1) order by name", (Object)
                                skewed.keySet().toArray(String[]::new)))
                .map(rows -> rows.stream()
                        .map(row -> MachineSkew.newBuilder()
                                .setMachine((String) row[1])
                                .setSkew(Durations.fromSeconds(requireNonNull(skewed.get((String) row[0]))
                                        .skew()
                                        .toSeconds()))
                                .build())
                        .toList());
    }
}
