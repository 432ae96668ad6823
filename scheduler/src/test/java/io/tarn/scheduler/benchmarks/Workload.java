package io.tarn.scheduler.benchmarks;

import io.tarn.api.v1.Node;
import io.tarn.scheduler.Scheduler;
import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Device;
import io.tarn.scheduler.model.Load;
import io.tarn.scheduler.model.Offer;
import io.tarn.scheduler.model.QueuePolicy;
import io.tarn.scheduler.model.TaskArray;
import io.tarn.scheduler.model.Ticket;
import io.tarn.scheduler.packing.Packing;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A seeded pool of three kinds of node, and the jobs of some users in three queues. */
public final class Workload {
    public enum Shapes {
        /** 150 shapes, the nth of which comes about 1/n as often as the first. */
        USUAL,
        /** Each job has its own amounts of CPU and memory. */
        ALL_DIFFERENT
    }

    private static final int QUEUES = 3;
    private static final int USUAL_SHAPES = 150;
    private static final int[] ACCELERATOR_MILLIS = {
        1000, 500, 1000, 0, 250, 1000, 2000, 750, 1000, 300, 0, 1000, 4000, 100, 1000, 600, 8000
    };
    private static final List<Duration> TIME_LIMITS = Stream.of(15, 60, 120, 240, 480, 1440, 4320)
            .map(Duration::ofMinutes)
            .toList();

    final Random random = new Random(1);
    final Scheduler scheduler = new Scheduler(Duration.ofDays(7), Packing.pack());

    private final int users;
    private final Shapes shapes;
    private final List<Demand> usual =
            IntStream.range(0, USUAL_SHAPES).mapToObj(this::newShape).toList();
    private long sequence;
    private long acceleratorMillis;

    Workload(int nodes, int users, Shapes shapes) {
        this.users = users;
        this.shapes = shapes;
        for (int node = 0; node < nodes; node++) {
            Offer offer = switch (node % 4) {
                case 0 -> offer(node, 48, 256, 2, "T4");
                case 1 -> offer(node, 64, 256, 4, "V100");
                default -> offer(node, 128, 512, 8, "A100");
            };
            scheduler.putNode(offer);
            acceleratorMillis += offer.devices().size() * 1000L;
        }
    }

    private static Offer offer(int number, long cpus, long gibibytes, int accelerators, String model) {
        List<Device> devices = IntStream.range(0, accelerators)
                .mapToObj(index -> new Device(index, "", model))
                .toList();
        String name = "node-" + number;
        return new Offer(
                name,
                name,
                Node.State.AVAILABLE,
                cpus * 1000,
                gibibytes << 30,
                devices,
                Set.of(),
                false,
                List.of(),
                false);
    }

    private Demand newShape(int rank) {
        int accelerators = ACCELERATOR_MILLIS[rank % ACCELERATOR_MILLIS.length];
        double size = accelerators == 0 ? 0.5 : accelerators / 1000.0;
        Demand demand = Demand.of(
                (int) (size * (4_000 + random.nextInt(12_000))),
                (long) (size * (16_384 + random.nextInt(49_152))) << 20,
                accelerators);
        return accelerators > 0 && rank % 10 == 9 ? demand.withModels(Set.of("a100")) : demand;
    }

    void limitEachUserToOneJob() {
        Load one = new Load(1, Load.NO_LIMIT, Load.NO_LIMIT, Load.NO_LIMIT);
        scheduler.setQueues(IntStream.range(0, QUEUES)
                .mapToObj(queue -> new QueuePolicy("queue-" + queue, 1, Set.of(), false, false, Load.UNLIMITED, one))
                .toList());
    }

    long acceleratorMillis() {
        return acceleratorMillis;
    }

    Ticket submit() {
        int rank = (int) Math.pow(USUAL_SHAPES + 1, random.nextDouble()) - 1;
        int user = random.nextInt(users);
        return submit(
                new Account("queue-" + user % QUEUES, "user-" + user),
                shapes == Shapes.USUAL ? usual.get(rank) : newShape(rank),
                TIME_LIMITS.get(random.nextInt(TIME_LIMITS.size())));
    }

    Ticket submit(Account account, Demand demand, Duration timeLimit) {
        sequence++;
        Ticket job = new Ticket("job-" + sequence, sequence, 0, account, demand, timeLimit, TaskArray.NONE, 0);
        scheduler.learn(sequence, demand);
        scheduler.enqueue(job);
        return job;
    }
}
