package io.tarn.scheduler.queue;

import static java.util.Objects.requireNonNull;

import io.tarn.scheduler.model.Demand;
import io.tarn.scheduler.model.Ticket;
import java.time.Duration;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * The heads of some lines, in order. It is a treap in which each branch knows the least CPU, memory and time that its
 * jobs ask for, so that a search for one that fits passes over whole branches.
 */
public final class HeadTree {
    /** What has room for some amounts must have it for any that are less. */
    public interface Room {
        boolean admits(int cpuMillis, long memoryBytes, Duration timeLimit);

        default boolean admits(Ticket job) {
            return admits(job.demand().cpuMillis(), job.demand().memoryBytes(), job.timeLimit());
        }
    }

    private @Nullable Branch root;

    boolean isEmpty() {
        return root == null;
    }

    void add(Ticket job) {
        root = with(root, new Branch(job));
    }

    void remove(Ticket job) {
        root = without(root, job);
    }

    /** There must be one. */
    public Ticket first() {
        Branch branch = requireNonNull(root);
        while (branch.before != null) {
            branch = branch.before;
        }
        return branch.job;
    }

    public boolean hasAny(Room room) {
        return hasAny(root, room);
    }

    private static boolean hasAny(@Nullable Branch branch, Room room) {
        return branch != null
                && room.admits(branch.cpuMillis, branch.memoryBytes, branch.timeLimit)
                && (room.admits(branch.job) || hasAny(branch.before, room) || hasAny(branch.after, room));
    }

    /** The first job after {@code previous} that there is room for. */
    public @Nullable Ticket firstAfter(Ticket previous, Room room) {
        return firstAfter(root, previous, room);
    }

    private static @Nullable Ticket firstAfter(@Nullable Branch branch, Ticket previous, Room room) {
        if (branch == null || !room.admits(branch.cpuMillis, branch.memoryBytes, branch.timeLimit)) {
            return null;
        }
        Ticket job = branch.job;
        if (Ticket.ORDER.compare(job, previous) > 0) {
            Ticket earlier = firstAfter(branch.before, previous, room);
            if (earlier != null) {
                return earlier;
            }
            if (room.admits(job)) {
                return job;
            }
        }
        return firstAfter(branch.after, previous, room);
    }

    private static Branch with(@Nullable Branch branch, Branch added) {
        if (branch == null) {
            return added;
        }
        if (Ticket.ORDER.compare(added.job, branch.job) < 0) {
            Branch before = with(branch.before, added);
            return before.rank > branch.rank
                    ? before.link(before.before, branch.link(before.after, branch.after))
                    : branch.link(before, branch.after);
        }
        Branch after = with(branch.after, added);
        return after.rank > branch.rank
                ? after.link(branch.link(branch.before, after.before), after.after)
                : branch.link(branch.before, after);
    }

    private static @Nullable Branch without(@Nullable Branch branch, Ticket job) {
        if (branch == null) {
            return null;
        }
        int side = Ticket.ORDER.compare(job, branch.job);
        if (side == 0) {
            return joined(branch.before, branch.after);
        }
        return side < 0
                ? branch.link(without(branch.before, job), branch.after)
                : branch.link(branch.before, without(branch.after, job));
    }

    private static @Nullable Branch joined(@Nullable Branch before, @Nullable Branch after) {
        if (before == null || after == null) {
            return before == null ? after : before;
        }
        return before.rank > after.rank
                ? before.link(before.before, joined(before.after, after))
                : after.link(joined(before, after.before), after.after);
    }

    private static final class Branch {
        final Ticket job;
        /** No branch below has a higher one. It is as good as random, which keeps the tree shallow. */
        final int rank;

        @Nullable
        Branch before;

        @Nullable
        Branch after;

        int cpuMillis;
        long memoryBytes;
        Duration timeLimit;

        Branch(Ticket job) {
            this.job = job;
            rank = new SplittableRandom(job.sequence()).nextInt();
            cpuMillis = job.demand().cpuMillis();
            memoryBytes = job.demand().memoryBytes();
            timeLimit = job.timeLimit();
        }

        Branch link(@Nullable Branch earlier, @Nullable Branch later) {
            before = earlier;
            after = later;
            Demand own = job.demand();
            cpuMillis = own.cpuMillis();
            memoryBytes = own.memoryBytes();
            timeLimit = job.timeLimit();
            include(earlier);
            include(later);
            return this;
        }

        private void include(@Nullable Branch below) {
            if (below != null) {
                cpuMillis = Math.min(cpuMillis, below.cpuMillis);
                memoryBytes = Math.min(memoryBytes, below.memoryBytes);
                timeLimit = below.timeLimit.compareTo(timeLimit) < 0 ? below.timeLimit : timeLimit;
            }
        }
    }
}
