package io.tarn.scheduler.shares;

import static java.util.Objects.requireNonNull;

import io.tarn.scheduler.model.Account;
import io.tarn.scheduler.model.Load;
import io.tarn.scheduler.model.QueuePolicy;
import io.tarn.scheduler.model.Ticket;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Merges accounts' jobs into the pool's order: by priority; then the queue that has used least for its weight; then the
 * user who has used least of that queue; then by submission. Shares are read as sources are added, and later change only
 * by {@link #charge}.
 */
public final class FairOrder {
    private static final Comparator<Member> MEMBERS = Comparator.comparingInt(
                    (Member member) -> ~member.next().priority())
            .thenComparingDouble(member -> member.share.dominant())
            .thenComparingLong(member -> member.next().sequence());

    private static final Comparator<Group> GROUPS = Comparator.comparingInt(
                    (Group group) -> ~group.next().priority())
            .thenComparingDouble(group -> group.share.dominant() / group.weight)
            .thenComparingLong(group -> group.next().sequence());

    private final Accounts accounts;
    private final Function<String, QueuePolicy> policies;
    private final Load capacity;
    private final Instant now;
    private final Map<String, Group> groups = new HashMap<>();
    private final Map<Account, Member> members = new HashMap<>();
    private final PriorityQueue<Ticket> leaders = new PriorityQueue<>(Ticket.ORDER);
    private final Set<String> leaderIds = new HashSet<>();
    /** Where the last job came from. It moves on only at the next call, so that it sees what was done with that job. */
    private @Nullable Cursor current;

    /** The jobs of one account, in order. */
    public interface Source {
        Source EMPTY = previous -> null;

        @Nullable
        Ticket after(Ticket previous);
    }

    public FairOrder(Accounts accounts, Function<String, QueuePolicy> policies, Load capacity, Instant now) {
        this.accounts = accounts;
        this.policies = policies;
        this.capacity = capacity;
        this.now = now;
    }

    public void add(Ticket first, Source rest) {
        Member member = members.computeIfAbsent(first.account(), this::newMember);
        change(member, () -> member.cursors.add(new Cursor(member, first, rest)));
    }

    /** Puts a job before all others of its priority. Its source passes it over. */
    public void lead(Ticket job) {
        leaders.add(job);
        leaderIds.add(job.id());
    }

    public @Nullable Ticket next() {
        while (true) {
            moveOn();
            Group first = null;
            for (Group group : groups.values()) {
                if (!group.members.isEmpty() && (first == null || GROUPS.compare(group, first) < 0)) {
                    first = group;
                }
            }
            if (first == null
                    || (!leaders.isEmpty()
                            && leaders.element().priority() >= first.next().priority())) {
                return leaders.poll();
            }
            Member member = first.members.remove();
            member.waiting = false;
            current = member.cursors.remove();
            if (!leaderIds.contains(current.job().id())) {
                return current.job();
            }
        }
    }

    private void moveOn() {
        Cursor last = current;
        if (last != null) {
            Ticket following = last.rest().after(last.job());
            change(last.member(), () -> {
                if (following != null) {
                    last.member().cursors.add(new Cursor(last.member(), following, last.rest()));
                }
            });
            current = null;
        }
    }

    /** No more jobs come from the source of the last one. */
    public void dropSource() {
        if (current != null) {
            current = new Cursor(current.member(), current.job(), Source.EMPTY);
        }
    }

    /** Counts a job of an account that has been added as started. */
    public void charge(Ticket job) {
        Member member = requireNonNull(members.get(job.account()));
        Load load = job.demand().load();
        member.group.share.expecting(load);
        if (member.waiting) {
            change(member, () -> member.share.expecting(load));
        } else {
            member.share.expecting(load);
        }
    }

    private static void change(Member member, Runnable change) {
        if (member.waiting) {
            member.group.members.remove(member);
        }
        change.run();
        member.waiting = !member.cursors.isEmpty();
        if (member.waiting) {
            member.group.members.add(member);
        }
    }

    private Member newMember(Account account) {
        Group group = groups.computeIfAbsent(
                account.queue(),
                queue -> new Group(
                        shareOf(accounts.ofQueue(queue)), policies.apply(queue).weight()));
        return new Member(group, shareOf(accounts.of(account)));
    }

    private Share shareOf(Tally tally) {
        return tally.share(capacity, now).expecting(tally.held());
    }

    private record Cursor(Member member, Ticket job, Source rest) {}

    private static final class Member {
        final Group group;
        final Share share;
        final PriorityQueue<Cursor> cursors = new PriorityQueue<>(Comparator.comparing(Cursor::job, Ticket.ORDER));
        /** It is among its group's members. */
        boolean waiting;

        Member(Group group, Share share) {
            this.group = group;
            this.share = share;
        }

        Ticket next() {
            return cursors.element().job();
        }
    }

    private static final class Group {
        final Share share;
        final double weight;
        final PriorityQueue<Member> members = new PriorityQueue<>(MEMBERS);

        Group(Share share, double weight) {
            this.share = share;
            this.weight = weight;
        }

        Ticket next() {
            return members.element().next();
        }
    }
}
